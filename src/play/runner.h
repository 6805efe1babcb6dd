/* A level that is running in a worker, and can seek to any tick of a list of inputs.
 *
 * The worker keeps checkpoints along the way, so going back is quick. It undoes whatever `draw`
 * changes, so a run that is watched is the run that `foothold replay` makes. What the game prints
 * goes to our own output. If the worker dies, the next seek starts another.
 *
 * A game in its own window (target/window.h) has no checkpoints and no pictures. It goes back by
 * starting again, in a new window. */
#pragma once

#include "play/picture.h"
#include "project/replay.h"
#include "run/scratch.h"
#include "run/worker.h"
#include "target/view.h"

/* Set the first two in a zeroed one. Release it with runner_free. */
typedef struct runner {
    launch wanted; /* headless */
    bool own_window;
    uint32_t tick, held; /* the present tick, and its buttons */
    observation seen;
    picture drawn, previous; /* the last two that the game finished */

    /* Why the last seek failed, or NULL. `tick` is then the one that the worker died in. */
    char *failure;
    worker_end end;

    pid_t supervisor; /* the process that waits in worker_run; 0: none */
    int channel, report;
    scratch_folder files; /* of a game in its own window */
} runner;

/* Goes to `tick` of `moves`, or to where the run ends if that is sooner, and draws. `moves` may
 * have changed since the last seek, but only after the present tick. */
bool runner_seek(runner *self, const inputs *moves, uint32_t tick);

/* As target_show, for a game that is running in its own window. It fails as a seek does. */
bool runner_show(runner *self, double seconds, const char *title, window_controls *out);

/* Whether the player is where a replay's step left it, or that was not recorded. */
bool runner_is_at(const runner *self, const replay_step *step);

/* Ends the worker, and goes back to tick 0. */
void runner_stop(runner *self);

void runner_free(runner *self);
