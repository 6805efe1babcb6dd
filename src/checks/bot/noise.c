#include "checks/bot/noise.h"

#include <math.h>

#include "base/memory.h"
#include "base/random.h"

enum { BLOCK = 40 }; /* runs that share one hypercube */

double noise_unit(noise *source) {
    rng random = {hash_add(hash_add(source->seed, source->run / BLOCK), source->drawn++)};
    uint32_t slices[BLOCK], place = (uint32_t)(source->run % BLOCK);
    for (uint32_t i = 0; i < BLOCK; i++) slices[i] = i;
    uint32_t slice = 0; /* item `place` of a Fisher-Yates shuffle */
    for (uint32_t i = 0; i <= place; i++) {
        uint32_t pick = i + rng_below(&random, BLOCK - i);
        slice = slices[pick];
        slices[pick] = slices[i];
    }
    rng within = {hash_add(random.state, place)};
    return (slice + rng_unit(&within)) / BLOCK;
}

/* Inverts the distribution by bisection, so that each draw stays in its slice. */
double noise_normal(noise *source) {
    double share = noise_unit(source), low = -6, high = 6;
    for (int i = 0; i < 24; i++) {
        double middle = (low + high) / 2;
        *(normal_tail(middle) > share ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

/* Abramowitz and Stegun, 26.2.19. It is arithmetic alone, so every machine agrees on it. */
double normal_tail(double z) {
    static const double terms[] = {5.383e-6,     4.88906e-5,  3.80036e-5, 0.0032776263,
                                   0.0211410061, 0.049867347, 1};
    double sum = 0;
    for (size_t i = 0; i < COUNT_OF(terms); i++) sum = sum * fabs(z) + terms[i];
    for (int i = 0; i < 4; i++) sum *= sum;
    return z < 0 ? 1 - 0.5 / sum : 0.5 / sum;
}
