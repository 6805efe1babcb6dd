/* The game's heap. All of the allocator's own state lies in the arena too, so copying the arena
 * copies the heap, and the same calls always give the same addresses. */
#pragma once

#include "snapshot/region.h"

typedef struct heap_use {
    int64_t live;       /* bytes */
    uint64_t allocated; /* ever */
} heap_use;

typedef struct arena_options {
    bool moved; /* it lies at another address, and gives out its blocks in another order */
    bool junk;  /* new blocks are full of junk, instead of zeros */

    /* Called with what the arena's user did to it, such as "freed a block twice". Must not return.
     */
    void (*damaged)(const char *how);
} arena_options;

void arena_open(const arena_options *options);

/* `alignment` is a power of two, or 0 for that of malloc. NULL if there is no room. */
void *arena_allocate(size_t size, size_t alignment);
void *arena_allocate_zeroed(size_t size, size_t alignment);

/* Calls `damaged` if `block` is not in use. */
void arena_free(void *block);

/* Frees what mmap gave, if this is the whole of it. A part just stays. */
void arena_unmap(void *address, size_t size);

bool arena_holds(const void *address);
size_t arena_block_size(const void *block);

region arena_region(void);
heap_use arena_use(void);
