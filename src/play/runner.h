/* A level that is running in a worker, and can be sent to any tick of a tape of inputs.
 *
 * The worker keeps snapshots along the way, so going back is quick. It undoes whatever `draw`
 * changes, so a run that is watched is the run that `foothold replay` makes. What the game prints
 * goes to our own output. If it dies, the next move starts it afresh. */
#ifndef PLAY_RUNNER_H
#define PLAY_RUNNER_H

#include "play/picture.h"
#include "run/worker.h"

typedef struct standing {
    uint32_t tick;
    fh_status status;
    double x, y; /* of the player */
} standing;

/* Set `wanted` in a zeroed one. Release it with runner_free. */
typedef struct runner {
    launch wanted;
    standing at;
    picture drawn; /* the last that the game finished */

    /* Why the last move failed, or NULL. `at.tick` is then the tick that the game did not survive.
     */
    char *trouble;
    worker_end end;

    pid_t keeper; /* the process that waits in worker_run; 0: none */
    int channel, report;
} runner;

/* Moves to `tick` of `tape`, or to where the run ends if that is sooner, and draws. The tape may
 * have changed since the last move, but only after `at.tick`. False if there is trouble. */
bool runner_go(runner *self, const inputs *tape, uint32_t tick);

/* Ends the worker, and goes back to tick 0. */
void runner_stop(runner *self);

void runner_free(runner *self);

#endif
