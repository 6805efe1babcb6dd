/* One run of a level, from its start or from a lead-in, with a script of inputs. It goes either
 * through `frame` on a simulated display, or through `tick`, as the reference for that. It leaves a
 * trace of the game's views. A win or a death ends it. */
#pragma once

#include "checks/check.h"
#include "checks/displays/display.h"
#include "target/view.h"

/* How often `draw` is called after each frame or tick. */
typedef enum drawing { DRAW_ONCE, DRAW_NEVER, DRAW_TWICE } drawing;

/* The way to a place: the first ticks of some inputs, on a steady display with a frame for each.
 * It goes through `frame`, since a loop need not cope with ticks that it did not run itself. */
typedef struct lead_in {
    const inputs *script; /* NULL: there is none */
    uint32_t ticks;
    double hz;
} lead_in;

/* The state after the last lead-in, which saves playing it again. Empty when zeroed. It lasts as
 * long as the worker, and is as good as a reset there. */
typedef struct lead_cache {
    lead_in lead;
    snapshot *state;
} lead_cache;

/* Called in the worker before a run's first frame, and after each. */
typedef void frame_watcher(struct target *target, double time, void *context);

typedef struct display_run {
    replay_display display; /* with no rate: through `tick` */
    const inputs *script;   /* on a display, a tick stands for 1 / tick_hz seconds */
    drawing drawing;
    bool sparse;          /* keeps one sample a second */
    lead_in lead;         /* comes before the script, and is not traced; only on a display */
    frame_watcher *watch; /* optional */
    void *watch_context;
} display_run;

/* The game after a frame or a tick, and the `draw` that follows. */
typedef struct sample {
    double time;
    observation view;
    uint64_t ticks; /* that the view has counted, even if it began again from zero */
    int64_t live;   /* in a sparse run, the least bytes of heap since the sample before */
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
    LIST(sample) samples; /* the state before the script comes first; times count the lead-in */
    violation violation;
    uint64_t frames, allocated;
    bool reports_ground; /* some view has said that the player is on it */
    double spared;       /* seconds of the lead-in that came from a snapshot */
} trace;

/* From the beginning of the run's script to `at`. */
static inline double trace_seconds(const trace *run, const sample *at) {
    return at->time - run->samples.items[0].time;
}

/* If a game never says that the player is on the ground, a steady y does. */
static inline bool trace_is_grounded(const trace *run, size_t i) {
    const sample *at = &run->samples.items[i];
    return run->reports_ground ? at->view.grounded
                               : (i && at->view.player.y == at[-1].view.player.y);
}

/* The buttons that are down as it ends. */
uint32_t lead_in_held(const lead_in *lead);

/* The same run as a replay has it: with its lead-in as part of the display, and of `script`. */
display_run display_run_whole(const display_run *run, inputs *script);

/* In their channels, mode, room and status. The player's size may be for show. */
bool samples_agree(const sample *one, const sample *other);

/* The first sample in which two traces differ, or SIZE_MAX. */
size_t trace_difference(const trace *one, const trace *other);

/* "the player leaves the bounds at 1.25 s, at (3, 4)". For free(). */
char *violation_describe(const violation *found);

/* For a job: resets the target, and plays the run. */
trace display_run_play(struct target *target, const display_run *run, lead_cache *cache);

/* For a job: the target's ticks become the frames of a steady display, detuned, `ticks` at a time,
 * so that a search plays on it. `how` must last as long as the job. */
typedef struct frame_stepping {
    double hz, tick_hz;
    uint32_t ticks; /* enough that each step has a frame */
} frame_stepping;

void display_step_by_frames(struct target *target, const frame_stepping *how);

/* Plays a batch of runs in one worker, with a reset between them, and returns how many finished.
 * Release `*report` with worker_report_free. */
size_t display_run_batch(const launch *wanted, const display_run *runs, size_t count, trace *out,
                         worker_report *report);

/* Plays a run on a display in a worker of its own. Each entry of its script becomes one step of the
 * replay, placed by the first frame after it. Release `*out` with recording_free. */
void display_run_record(const launch *wanted, const game_info *game, const display_run *run,
                        recording *out, trace *seen);
