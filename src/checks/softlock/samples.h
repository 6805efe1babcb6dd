/* How softlock tells states apart where their bytes never repeat, and which it keeps to try.
 *
 * A view key holds what the view shows: a position much finer than a tile, a speed, a size, a mode,
 * and whether the buttons have stopped working. A full key adds the inferred flags and timers.
 *
 * A coverage run leaves one sample for each full key and band of resource. Its archive will not do,
 * because that keeps the best state in each cell, and traps catch the worst. */
#pragma once

#include "search/core/explorer.h"

/* `explorer` is the coverage run's, and gives the scale. `stepper` may be another stepper in the
 * same target, and must have just stepped. */
uint64_t view_key(const struct explorer *explorer, const struct stepper *stepper);

/* The full key is hash_add(view key, hidden key). Slow. */
uint64_t hidden_key(struct explorer *explorer, struct stepper *stepper);

/* Every button has been tried for a while, and the player has not moved. */
bool player_is_stuck(const struct stepper *stepper);

/* Only such states are compared. Those in the air differ in too many ways. */
static inline bool player_is_steady(const struct stepper *stepper) {
    return stepper->now.grounded || player_is_stuck(stepper);
}

typedef struct sample {
    checkpoint at;
    uint32_t rank; /* how many like it came before; the lowest are tried first */
} sample;

/* Empty when zeroed. */
typedef struct sample_set {
    LIST(sample) all;
    table numbers; /* full key and band -> sample */
    table counts;  /* view key, or mode and flags -> samples with it */
    uint64_t last_key;
    uint32_t last_depth;
} sample_set;

/* Call it after each of the explorer's steps that does not end the run. */
void samples_offer(sample_set *self, struct explorer *explorer);

/* Adds a state from each cell of the archive that has no ground. */
void samples_add_airborne(sample_set *self, struct explorer *explorer);

void samples_free(sample_set *self, struct stepper *stepper);
