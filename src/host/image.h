/* The memory that is a game's state, and its packed form. */
#ifndef HOST_IMAGE_H
#define HOST_IMAGE_H

#include "host/delta.h"
#include "host/host.h"

typedef struct image {
    uint64_t *live;
    uint64_t *base; /* as it was when the level had started */
    size_t words;
    word_list scratch;
} image;

/* Words that image_unpack turns back into the state. Equal states pack to equal words. */
typedef struct packed {
    const uint64_t *words;
    size_t count;
} packed;

/* Allocates `state_size` zeroed bytes at `memory->live`. */
void image_open(image *memory, size_t state_size);

/* Takes the present state as the one that others are compared with. */
void image_set_base(image *memory);

/* The result is valid until the state changes or the next call. */
packed image_pack(image *memory);
void image_unpack(image *memory, packed state);

void image_changes(image *memory, state_changes *out);

#endif
