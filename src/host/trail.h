/* The inputs behind every state that a worker holds, as a tree of runs that share their beginnings.
 *
 * The trail lives in memory shared with the worker's parent. When the game crashes or hangs, the
 * parent reads from it which call was running and which inputs led there. */
#ifndef HOST_TRAIL_H
#define HOST_TRAIL_H

#include <stdbool.h>

#include "base/inputs.h"

/* The entry of the game that is running. */
typedef enum game_call {
    CALL_NONE,
    CALL_LOAD,
    CALL_START,
    CALL_TICK,
    CALL_OBSERVE,
    CALL_KEY,
    CALL_FRAME,
    CALL_DRAW
} game_call;

typedef enum trail_stop { STOP_NONE, STOP_REFUSED, STOP_CRASHED } trail_stop;

typedef struct trail_node {
    uint32_t parent; /* 0 is the start; in a free node, the next free one */
    uint32_t users;
    input_run run;
} trail_node;

/* A position on the trail: the runs up to `node`, then `last`. */
typedef struct trail_tip {
    uint32_t node;
    input_run last;
} trail_tip;

typedef struct trail {
    volatile game_call call;
    volatile uint64_t ticks, frames; /* all that were run, which shows that the worker is alive */
    trail_tip tip;
    uint32_t used, capacity, first_free;
    trail_stop stop; /* and its cause, from host/stop.h */
    char cause[4000];
    trail_node nodes[];
} trail;

/* A trail of up to `bytes`, of which only the part in use costs memory. */
trail *trail_new(size_t bytes);
void trail_free(trail *shared, size_t bytes);

/* Ends the last run, so that another can begin. */
void trail_branch(trail *shared);

static inline void trail_add_tick(trail *shared, uint32_t held) {
    if (shared->tip.last.held != held) {
        if (shared->tip.last.ticks) trail_branch(shared);
        shared->tip.last.held = held;
    }
    shared->tip.last.ticks++;
    shared->ticks++;
}

/* Keeps the present position until trail_release. */
trail_tip trail_keep(trail *shared);
void trail_release(trail *shared, trail_tip kept);
void trail_return(trail *shared, trail_tip kept);

/* Replaces `out` with the inputs up to `tip`. It trusts nothing but `bytes`, the size that the
 * trail was made with, because a crashing game may have written anywhere. */
void trail_inputs(const trail *shared, size_t bytes, trail_tip tip, inputs *out);

#endif
