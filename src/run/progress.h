/* How a task is getting on, and whether it may go on, in memory that the pool, the task and its
 * workers share.
 *
 * Only the pool reads a clock. When time is up or a signal comes, it gives an order here. The
 * worker that is running is then killed, and no more are started, so a check comes to its end at
 * once. That is a cut. Whoever sees `cuts` rise must throw away what it concluded meanwhile, and so
 * the clock can leave a question open but never change its answer. What a search had found is in
 * `best`. */
#pragma once

#include <stdatomic.h>

#include "base/inputs.h"
#include "target/view.h"

typedef enum task_order {
    ORDER_GO_ON,
    ORDER_WIND_UP, /* only a task that is `finishing` may still run workers */
    ORDER_STOP
} task_order;

enum { BEST_MOST_RUNS = 1 << 15 };

typedef struct best_run {
    bool won;
    position at; /* where it ends */
    uint32_t ticks, count;
    double distance; /* from where its room was entered */
    input_run runs[BEST_MOST_RUNS];
} best_run;

/* A search's shortest win so far, or else its way to the farthest point; see search/core/best.h.
 * Its worker may be killed at any moment, so it writes the spare run and then makes that the
 * current. */
typedef struct best_so_far {
    atomic_flag writing; /* by one of the search's islands */
    atomic_uint current;
    best_run runs[2];
} best_so_far;

typedef struct task_progress {
    /* From the pool. */
    _Atomic task_order order;
    volatile bool interrupted; /* the order is for a signal, and not for the time limit */
    volatile double paused_seconds;

    /* From the task. */
    bool finishing; /* it is confirming or picturing what it had found */
    bool searching; /* for a win, so searches keep `best` */
    unsigned cuts;
    char activity[16];               /* a check's name, or the like; may be empty */
    char level[64];                  /* or the beginning of its name */
    volatile double began;           /* the activity, by progress_clock */
    volatile uint64_t ticks, budget; /* of the activity; a budget of 0 is not known */
    volatile size_t resident_bytes;  /* of its largest process */
    best_so_far best;
} task_progress;

/* This process's task's. Outside a pool it is one that nobody else sees. */
extern task_progress *own_progress;

/* Seconds that do not pass while the task is paused. */
double progress_clock(const task_progress *task);

/* Begins an activity of our own task. */
void progress_begin(const char *activity, const char *level, uint64_t budget);

/* Whether our own task may not run a worker now. */
bool progress_must_stop(void);

/* Has no ticks if nothing has been found. */
const best_run *best_current(const best_so_far *best);
void best_inputs(const best_run *run, inputs *out);
void best_forget(best_so_far *best);
