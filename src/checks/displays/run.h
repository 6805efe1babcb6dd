/* One run of a level from its start, with a script of inputs. It goes either through `frame` on a
 * simulated display, or through `tick`, as the reference for that. It leaves a trace of the game's
 * views. A win or a death ends it. */
#pragma once

#include "checks/check.h"
#include "checks/displays/display.h"
#include "target/view.h"

/* How often `draw` is called after each frame or tick. */
typedef enum drawing { DRAW_ONCE, DRAW_NEVER, DRAW_TWICE } drawing;

typedef struct display_run {
    replay_display display; /* with no rate: through `tick` */
    const inputs *script;   /* on a display, a tick stands for 1 / tick_hz seconds */
    drawing drawing;
    bool sparse; /* keeps one sample a second */
} display_run;

/* The game after a frame or a tick, and the `draw` that follows. */
typedef struct sample {
    double time;
    observation view;
    uint64_t ticks; /* that the view has counted, even if it began again from zero */
    int64_t live;   /* the least bytes of heap since the sample before */
} sample;

/* The numbers of a view that are compared. */
enum { CHANNEL_X, CHANNEL_Y, CHANNEL_RESOURCE, CHANNELS };

static inline double channel_of(const sample *at, int channel) {
    if (channel == CHANNEL_RESOURCE) return at->view.resource;
    return channel == CHANNEL_X ? at->view.player.x : at->view.player.y;
}

typedef enum violation_kind {
    VIOLATION_NONE,
    VIOLATION_BOUNDS,
    VIOLATION_INVARIANT
} violation_kind;

/* The first view that was out of its bounds, or broken. */
typedef struct violation {
    violation_kind kind;
    bool after_draw;
    sample at;
    char invariant[200];
} violation;

/* Release it with LIST_FREE(&samples). */
typedef struct trace {
    LIST(sample) samples; /* the level's start comes first */
    violation violation;
    uint64_t frames, allocated;
} trace;

/* In their channels, mode, room and status. The player's size may be for show. */
bool samples_agree(const sample *one, const sample *other);

/* The first sample in which two traces differ, or SIZE_MAX. */
size_t trace_difference(const trace *one, const trace *other);

/* "the player leaves the bounds at 1.25 s, at (3, 4)". For free(). */
char *violation_describe(const violation *found);

/* For a job: resets the target, and plays the run. */
trace display_run_play(struct target *target, const display_run *run);

/* Plays a batch of runs in one worker, with a reset between them, and returns how many finished.
 * Release `*report` with worker_report_free. */
size_t display_run_batch(const launch *wanted, const display_run *runs, size_t count, trace *out,
                         worker_report *report);

/* Plays a run on a display in a worker of its own. Each entry of its script becomes one step of the
 * replay, placed by the first frame after it. Release `*out` with recording_free. */
void display_run_record(const launch *wanted, const game_info *game, const display_run *run,
                        recording *out, trace *seen);
