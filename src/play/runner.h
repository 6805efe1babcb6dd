/* A level that is running in a worker, and can seek to any tick of a list of inputs.
 *
 * The worker keeps checkpoints along the way, so going back is quick. It undoes whatever `draw`
 * changes, so a run that is watched is the run that `foothold replay` makes. What the game prints
 * goes to our own output. If the worker dies, the next seek starts another. */
#pragma once

#include "play/picture.h"
#include "run/worker.h"
#include "target/view.h"

/* Set `wanted` in a zeroed one. Release it with runner_free. */
typedef struct runner {
    launch wanted;
    uint32_t tick, held; /* the present tick, and its buttons */
    observation seen;
    picture drawn, previous; /* the last two that the game finished */

    /* Why the last seek failed, or NULL. `tick` is then the one that the worker died in. */
    char *failure;
    worker_end end;

    pid_t supervisor; /* the process that waits in worker_run; 0: none */
    int channel, report;
} runner;

/* Goes to `tick` of `moves`, or to where the run ends if that is sooner, and draws. `moves` may
 * have changed since the last seek, but only after the present tick. */
bool runner_seek(runner *self, const inputs *moves, uint32_t tick);

/* Ends the worker, and goes back to tick 0. */
void runner_stop(runner *self);

void runner_free(runner *self);
