/* The inputs behind every state that a worker holds, as a tree of runs that share their beginnings.
 *
 * The input tree lives in memory shared with the worker's parent. When the game crashes or hangs,
 * the parent reads from it which call was running and which inputs led there. */
#pragma once

#include <stdbool.h>

#include "agent/stop.h"
#include "base/inputs.h"

typedef struct input_tree_node {
    uint32_t parent; /* 0 is the start; in a free node, the next free one */
    uint32_t users;
    input_run run;
} input_tree_node;

/* A position on the input tree: the runs up to `node`, then `last`. */
typedef struct input_tree_tip {
    uint32_t node;
    input_run last;
} input_tree_tip;

typedef struct input_tree {
    game_status status;      /* of a game that runs in the same process */
    volatile uint64_t ticks; /* all that were run */
    input_tree_tip tip;
    uint32_t used, capacity, first_free;
    input_tree_node nodes[];
} input_tree;

/* A input tree of up to `bytes`, of which only the part in use costs memory. */
input_tree *input_tree_new(size_t bytes);
void input_tree_free(input_tree *shared, size_t bytes);

/* Ends the last run, so that another can begin. */
void input_tree_branch(input_tree *shared);

static inline void input_tree_add_tick(input_tree *shared, uint32_t held) {
    if (shared->tip.last.held != held) {
        if (shared->tip.last.ticks) input_tree_branch(shared);
        shared->tip.last.held = held;
    }
    shared->tip.last.ticks++;
    shared->ticks++;
}

/* Keeps the present position until input_tree_release. */
input_tree_tip input_tree_keep(input_tree *shared);
void input_tree_release(input_tree *shared, input_tree_tip kept);
void input_tree_return(input_tree *shared, input_tree_tip kept);

/* Replaces `out` with the inputs up to `tip`. It trusts nothing but `bytes`, the size that the
 * input tree was made with, because a crashing game may have written anywhere. */
void input_tree_inputs(const input_tree *shared, size_t bytes, input_tree_tip tip, inputs *out);
