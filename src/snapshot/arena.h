/* A heap at a fixed address. All of the allocator's own state lies in the arena too, so copying the
 * arena copies the heap, and the same calls always give the same addresses. It maps memory as it
 * grows. */
#pragma once

#include "snapshot/region.h"

typedef struct heap_use {
    int64_t live;       /* bytes, as they were asked for, and a header for each block */
    uint64_t allocated; /* ever */
} heap_use;

typedef struct arena_options {
    uintptr_t address;
    size_t most_bytes;
    bool reserved; /* its owner has mapped all of it with no access, to keep the place */
    bool executable;
    bool in_slabs;  /* small blocks of one size lie together, which pays only in a large heap */
    bool shuffled;  /* it gives out its blocks in another order */
    bool junk;      /* new blocks are full of junk, instead of zeros */
    bool not_state; /* no snapshot holds it: no block is cleared, and large ones are given back */

    /* Told what the arena's user did to it, such as "freed a block twice". Must not return. */
    void (*damaged)(const char *how);
} arena_options;

/* Closed when zeroed. */
typedef struct arena {
    arena_options options;
    struct arena_head *head;
    size_t mapped;
    bool watched;       /* by snapshot/pages.h, which must be told of new pages */
    uint64_t allocated; /* a figure, and not state */
} arena;

void arena_open(arena *self, const arena_options *options);

/* `alignment` is a power of two, or 0 for that of malloc. NULL only for a block of over half the
 * arena: when room runs out, it calls memory_exhausted, so that a leak never passes for a crash. */
void *arena_allocate(arena *self, size_t size, size_t alignment);
void *arena_allocate_zeroed(arena *self, size_t size, size_t alignment);

/* Calls `damaged` if `block` is not in use. */
void arena_free(arena *self, void *block);

/* Frees a page-aligned block, if this is the whole of one. A part just stays. */
void arena_unmap(arena *self, void *address, size_t size);

/* Zeroes memory, without writing to the pages that are zero already. */
void arena_clear(void *address, size_t size);

static inline bool arena_holds(const arena *self, const void *address) {
    return (uintptr_t)address - (uintptr_t)self->head < self->mapped;
}

size_t arena_block_size(const void *block);

/* Gives up the small blocks that are free. Later ones then lie together, on few pages, and not in
 * holes all over the heap. */
void arena_abandon_holes(arena *self);

/* Returns the arena's memory, for pages_watch. */
region arena_watch(arena *self);

heap_use arena_use(const arena *self);
