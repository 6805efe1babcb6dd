/* A run's random numbers, which depend on nothing but the seed and the run's number.
 *
 * They are a Latin hypercube: in each block of runs, the nth draws fall one in each equal slice of
 * the distribution. Any one run is as random as ever, but a win rate settles in fewer of them. */
#pragma once

#include <stdint.h>

typedef struct noise {
    uint64_t seed, run, drawn;
} noise;

/* Between 0 and 1. */
double noise_unit(noise *source);

/* With mean 0 and deviation 1. */
double noise_normal(noise *source);

/* The share of the normal distribution that is above `z`, to within 2e-7. */
double normal_tail(double z);
