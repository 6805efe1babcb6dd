/* A trial plays the same inputs twice, once plainly and once with a variation that should make no
 * difference, and finds the first tick on which the views differ. */
#pragma once

#include "checks/check.h"

/* Zeroed, it is a plain run from a cold start. */
typedef struct variation {
    conditions conditions; /* with `junk`, the stack is full of it too */
    bool after_reset;      /* on the kept instance, which the level must have */
    bool drawn;            /* before every tick, and no tick skips its own drawing */
    bool rewound;          /* again and again, the game plays on a little and is restored */
    bool seldom;           /* it is rewound only so often that each tick is undone once */
    const inputs *prelude; /* played first, and then the start is restored; may be NULL */
} variation;

extern const variation no_variation;

/* The views of one run, from before its first tick. It is in shared memory, so a worker can fill it
 * and it survives that worker's death. */
typedef struct view_log {
    size_t count;
    observation items[];
} view_log;

view_log *view_log_new(const inputs *route);
void view_log_free(view_log *log, const inputs *route);

/* The first tick from `first` on in which both have a view and those differ, or SIZE_MAX. */
size_t view_logs_differ_at(const view_log *a, const view_log *b, size_t first, view_fields which);
bool view_logs_equal(const view_log *a, const view_log *b);

/* An observation without what is free to differ from run to run. */
observation trial_observe(const level_context *level, const fh_view *view);

/* In a worker: plays `route` from the present state. `unrestored` is as in target_probes. */
void trial_play(struct target *target, const level_context *level, const variation *varied,
                const inputs *route, uint32_t unrestored, view_log *out);

/* The most ticks that trial_play can take for that. */
uint64_t trial_ticks(const variation *varied, const inputs *route);

/* Runs a job with a variation's start and conditions, and adds its ticks to `result`. What the game
 * prints is not logged, and a cold start leaves the kept instance as it is. */
void trial_work(const level_context *level, const variation *varied, worker_job *job,
                const void *context, worker_report *out, struct result *result);

/* Plays `route` in a worker of its own. Returns how the game died, for free(), or NULL. */
char *trial_run(const level_context *level, const variation *varied, const inputs *route,
                view_log *out, struct result *result);

typedef struct difference {
    uint64_t tick; /* the first after which the runs differ; 0 is the level's start */
    position at;
    char *words; /* what differs; for free() */
} difference;

/* Plays `route` in both ways. If the runs differ, replaces `*out`. */
bool trial_differs(const level_context *level, const variation *control, const variation *varied,
                   const inputs *route, difference *out, struct result *result);
