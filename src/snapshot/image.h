/* The memory that is a game's state, and its packed form.
 *
 * A small state, such as a module's, is packed as one delta, which holds all that is needed to
 * restore it. A large one, such as an interpreter's or a whole process's, shares its pages: it is
 * packed as the keys of snapshot/versions.h. */
#pragma once

#include "base/error.h"
#include "snapshot/delta.h"
#include "snapshot/pages.h"
#include "snapshot/versions.h"

/* Where a user forces one way of tracking: "userfaultfd" or "mprotect". */
#define TRACKING_VARIABLE "FOOTHOLD_PAGES"

typedef struct image_options {
    bool shares_pages;
    page_tracking tracking; /* if so; otherwise, or in a process that forks, it must be mprotect */
} image_options;

typedef struct image {
    const hot_pages *hot;
    bool small; /* the first region is so small that it is packed by a plain copy */
    word_list scratch;
    uintptr_t stack, mapped[3]; /* an address in each part that the system places by chance */

    bool shares_pages; /* and only then: */
    versions versions;
    LIST(uint32_t) numbered; /* the indices of the pages whose words have numbers, in that order */
    size_t fixed_bytes;
} image;

/* Zeroed memory for a game that declares its state's size. */
region image_allocate(size_t state_size);

/* Takes the regions as they are now for the state that others are compared with. It can fail only
 * with shared pages, if it must use userfaultfd and cannot. */
bool image_open(image *memory, const region_list *state, image_options options,
                struct error *error);

/* Equal states pack to equal words. They are valid until the state changes or the next call. */
packed image_pack(image *memory);
void image_unpack(image *memory, packed state);

/* With shared pages, a copy of packed words can be unpacked from its keep until its release. */
void image_keep(image *memory, packed state);
void image_release(image *memory, packed state);

/* What a state with shared pages takes, with its base and with what kept states share. It is
 * reckoned, and so the same on every run. */
size_t image_bytes(const image *memory);

void image_changes(image *memory, state_changes *out);
void *image_word_address(const image *memory, uint32_t word);

/* The words of a shared page are numbered when image_changes first lists one. This forgets those
 * numbers, so that a search does not depend on the searches before it. */
void image_forget_numbers(image *memory);
