/* Seeded random numbers, the same on every run and machine. Any state is a valid seed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/hash.h"

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *random) {
    random->state += 0x9E3779B97F4A7C15u;
    return hash_add(0, random->state);
}

/* From 0 up to, but not including, `bound`. */
static inline uint32_t rng_below(rng *random, uint32_t bound) {
    return (uint32_t)((rng_next(random) >> 32) * bound >> 32);
}

static inline bool rng_one_in(rng *random, uint32_t chances) {
    return rng_below(random, chances) == 0;
}

/* From 0 up to, but not including, 1. */
static inline double rng_unit(rng *random) {
    return (double)(rng_next(random) >> 11) * 0x1p-53;
}

/* Normally distributed, with mean 0 and deviation 1. A sum of twelve, so that it has no tail beyond
 * 6 and needs no function whose last digit differs between libraries. */
static inline double rng_normal(rng *random) {
    uint64_t sum = 0;
    for (int i = 0; i < 4; i++) {
        uint64_t bits = rng_next(random);
        sum += (bits & 0x1FFFFF) + (bits >> 21 & 0x1FFFFF) + (bits >> 42 & 0x1FFFFF);
    }
    return ((double)sum + 6) * 0x1p-21 - 6;
}

/* From 1 to `most`, with each doubling about as likely as the next: 1, 2 to 3, 4 to 7... */
static inline uint32_t rng_span(rng *random, uint32_t most) {
    uint32_t low = 1u << rng_below(random, 32 - (uint32_t)__builtin_clz(most | 1));
    uint32_t width = most >= low && most - low + 1 < low ? most - low + 1 : low;
    return low + rng_below(random, width);
}
