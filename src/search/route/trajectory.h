/* A trajectory: inputs played whole from one state, with no merging of states on the way. The
 * archive loses a little of a jump each time it merges two states, and over a long glide that adds
 * up to a missed ledge. */
#pragma once

#include "search/core/explorer.h"

typedef struct trajectory {
    checkpoint base;
    inputs moves;
    seed_class class; /* of the elite that it first set off from */
    uint32_t tick;    /* how far it has been played */
    uint32_t takeoff; /* the last tick up to that one on the ground */
    uint32_t users;
} trajectory;

/* One with no moves yet, for trajectory_release. */
trajectory *trajectory_new(const checkpoint *base, seed_class class);
void trajectory_release(struct stepper *stepper, trajectory *old); /* NULL is allowed */

/* Adds about a second of random inputs to `moves`. */
void trajectory_improvise(struct stepper *stepper, inputs *moves);

/* Called after each tick of a trajectory that does not end the run. */
typedef void trajectory_watcher(struct explorer *explorer, void *context);

/* Plays the moves from the base, and holds the last input until the player lands. Afterwards the
 * moves are what was played. */
void trajectory_play(struct explorer *explorer, trajectory *trial, trajectory_watcher *watch,
                     void *context);
