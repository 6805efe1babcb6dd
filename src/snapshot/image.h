/* The memory that is a game's state, and its packed form. */
#pragma once

#include "snapshot/delta.h"
#include "snapshot/pages.h"

typedef struct image {
    const hot_pages *hot;
    bool small; /* the first region is so small that it is packed by a plain copy */
    word_list scratch;
} image;

/* Words that image_unpack turns back into the state. Equal states pack to equal words. */
typedef struct packed {
    const uint64_t *words;
    size_t count;
} packed;

/* Zeroed memory for a game that declares its state's size. */
region image_allocate(size_t state_size);

/* Takes the regions as they are now for the state that others are compared with. */
void image_open(image *memory, const region_list *state);

/* The result is valid until the state changes or the next call. */
packed image_pack(image *memory);
void image_unpack(image *memory, packed state);

void image_changes(const image *memory, state_changes *out);
void *image_word_address(const image *memory, uint32_t word);
