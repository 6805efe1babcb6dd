/* Tries to get ahead of the saved route, from states of a coverage run's archive, and then to
 * finish by the rest of that route. The exploration seldom does so itself: it finds no new ground
 * behind a shortcut, and it prefers the states that hold the key. Wins are left to the stepper's
 * goal to see. */
#pragma once

#include "project/replay.h"
#include "search/core/explorer.h"

/* A mode that the saved route enters once and stays in for a while, as it does when it takes a key.
 * One that is brief or comes again is a move, such as a dash. */
typedef struct stage {
    uint64_t mode;
    uint32_t first_tick, ticks;
    position entered;
} stage;

/* A mode with more bits set has done all that the other has, perhaps in another order. */
static inline bool mode_covers(uint64_t mode, uint64_t other) {
    return other ? (mode & other) == other : !mode;
}

/* Measures a way in strides of a few player sizes, which hops and dithering do not add to. */
typedef struct pedometer {
    pose last;
    uint32_t strides;
} pedometer;

void pedometer_step(pedometer *self, const struct stepper *stepper);

/* What the saved route does today. If it no longer wins, it has no stages and no tiles. */
typedef struct saved_run {
    inputs route;
    bool wins;
    pedometer way;
    LIST(stage) stages;
    table last_ticks; /* a tile of the archive -> when the route last stood there */
} saved_run;

saved_run saved_run_play(struct explorer *explorer, const replay *saved);
void saved_run_free(saved_run *self);

/* From the states that reach the route's ground earlier than it does, by this part of its time. */
void bypass_detours(struct explorer *explorer, const saved_run *saved, double least_part);

/* For the last stages: random play from as far along the route as any state gets without that mode,
 * which is where its gate is. */
void bypass_gates(struct explorer *explorer, const saved_run *saved, uint64_t ticks);
