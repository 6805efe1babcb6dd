/* A priority queue of 32-bit values, least priority first. Empty when zeroed; release it with
 * LIST_FREE. Equal priorities come out in an order that depends only on the calls made. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

typedef struct heap_entry {
    uint64_t priority;
    uint32_t value;
} heap_entry;

typedef LIST(heap_entry) heap;

void heap_push(heap *queue, uint64_t priority, uint32_t value);

/* The queue must not be empty. */
heap_entry heap_pop(heap *queue);
