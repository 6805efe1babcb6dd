/* The one policy for how a worker ended. Only what happens while the game's own code runs is the
 * game's fault; result_judge_ending turns the rest into `unknown`. */
#pragma once

#include "agent/stop.h"

typedef enum worker_end {
    WORKER_FAULT, /* the process died outside the game's code, or was told to from outside */
    WORKER_DONE,
    WORKER_REFUSED, /* the game would not load, or would not start the level, or cannot be held */
    WORKER_CRASHED, /* the game died or exited */
    WORKER_HUNG,
    WORKER_OUT_OF_MEMORY
} worker_end;

static inline bool worker_end_is_games_fault(worker_end end) {
    return end == WORKER_CRASHED || end == WORKER_HUNG;
}

/* What is known of a process that ended before its job did. */
typedef struct process_death {
    int wait_status;
    const game_status *game;
    double hung_seconds; /* not 0: we killed it, when one call had lasted this long */
    const char *said;    /* the end of what it printed, or NULL */
    bool brief;          /* leave out the backtrace, which is slow to make */
    bool too_large;      /* we killed it for its memory */
} process_death;

/* `*cause` is for free(). After its first line come a failed assertion and the backtrace. */
worker_end ending_judge(const process_death *death, char **cause);
