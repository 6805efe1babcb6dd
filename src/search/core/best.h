/* Keeps the best run that a search has played where it outlives the worker (run/progress.h), for
 * showing progress and for a run that is stopped. The search itself never reads it.
 *
 * A win is best, and the sooner the better. Until then it is the ground that lies farthest from the
 * way into the newest room. */
#pragma once

#include "base/table.h"
#include "run/progress.h"

struct stepper;

/* Empty when zeroed. */
typedef struct best_tracker {
    table rooms; /* that have been entered */
    uint32_t room;
    double entry_x, entry_height; /* in `room`, which is the newest */
    bool has_stood;               /* on any ground; until then the air counts too */
} best_tracker;

/* Looks at the state that the stepper has just reached. Its options have a `best`. */
void best_note(struct stepper *stepper);
