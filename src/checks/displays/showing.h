/* A showing is one run of a level, from its start, with a script of inputs: either on a display,
 * through `frame` and `draw`, or through `tick` and `draw`, as the run to hold that against. It
 * leaves a trace of what the game said of itself. A win or a death ends it. */
#ifndef CHECKS_DISPLAYS_SHOWING_H
#define CHECKS_DISPLAYS_SHOWING_H

#include "checks/check.h"
#include "checks/displays/display.h"

/* How often `draw` is called after each frame or tick. */
typedef enum drawing { DRAW_ONCE, DRAW_NEVER, DRAW_TWICE } drawing;

typedef struct showing {
    replay_display display; /* with no rate: through `tick` */
    const inputs *script;   /* on a display, a tick stands for 1 / tick_hz seconds */
    drawing drawing;
    bool sparse; /* keeps one sample a second */
} showing;

enum { CHANNEL_X, CHANNEL_Y, CHANNEL_RESOURCE, CHANNELS };

/* The game after a frame or a tick, and the `draw` that follows. */
typedef struct sample {
    double time;
    double value[CHANNELS];
    uint64_t mode;
    uint64_t ticks; /* that the view has counted, even if it began again from zero */
    int64_t live;   /* the least bytes of heap since the sample before */
    uint32_t room;
    fh_status status;
} sample;

typedef enum breach_kind { BREACH_NONE, BREACH_BOUNDS, BREACH_INVARIANT } breach_kind;

/* The first view that was out of its bounds, or broken. */
typedef struct breach {
    breach_kind kind;
    bool after_draw;
    sample at;
    char invariant[200];
} breach;

typedef struct trace {
    LIST(sample) samples; /* the level's start comes first */
    breach breach;
    fh_box player; /* at the start */
    uint64_t frames, allocated;
} trace;

void trace_free(trace *seen);

/* The first sample in which two traces differ, or SIZE_MAX. */
size_t trace_difference(const trace *one, const trace *other);

position sample_position(const sample *at);

/* "the player leaves the bounds at 1.25 s, at (3, 4)". For free(). */
char *breach_describe(const breach *found);

/* Plays `count` showings in one fresh process, restoring the state between them, and returns how
 * many finished. Release those traces with trace_free, and `*report` with worker_report_free. */
size_t showings_play(const launch *wanted, const showing *list, size_t count, trace *out,
                     worker_report *report);

/* Plays a showing on a display in a fresh process. Each run of its script becomes one step of the
 * replay, placed by the first frame after it. Release both with recording_free and trace_free. */
void showing_record(const launch *wanted, const game_info *game, const showing *shown,
                    recording *out, trace *seen);

#endif
