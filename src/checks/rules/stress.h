/* Play that tries to break a rule. Exploring wants new ground, and has no use for a faster fall or
 * a longer glide over ground that it knows. A stress test hill-climbs on just such a measure, with
 * an elite table keyed by region. The coverage run's observers see whatever comes of it. */
#pragma once

#include "search/core/explorer.h"

typedef enum stress_measure {
    STRESS_SPEED,  /* the greatest speeds, and every way of hitting a floor or a wall fast */
    STRESS_BOUNDS, /* the nearest approach to each stretch of the bounds */
    STRESS_AIR_TIME,
    STRESS_AIR_DISTANCE
} stress_measure;

/* Plays for about `ticks`, up to twice that for a flight, or until an observer sets `*broken`. */
void stress(struct explorer *explorer, stress_measure measure, uint64_t ticks, const bool *broken);
