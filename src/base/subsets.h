/* Goes through the subsets of one size, as bit masks in rising order. */
#pragma once

#include <stdint.h>

/* The next larger mask with as many bits set (Gosper's hack), or 0 if there is none. */
static inline uint64_t next_of_size(uint64_t mask) {
    uint64_t lowest = mask & -mask, carried = mask + lowest;
    return carried ? carried | ((mask ^ carried) >> 2) / lowest : 0;
}
