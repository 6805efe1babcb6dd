/* A stretch of memory that is part of a game's state. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

typedef struct region {
    char *start; /* a multiple of 8, as is the size */
    size_t size;
    bool owns_pages; /* nothing else lies in the pages that it touches */
    size_t grows_to; /* not 0: it is anonymous, and pages_grow may extend it to this size */
    bool executable; /* its pages stay so while they are watched */
} region;

typedef LIST(region) region_list;

static inline bool region_holds(region whole, const void *address) {
    return (uintptr_t)address - (uintptr_t)whole.start < whole.size;
}
