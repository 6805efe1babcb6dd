/* The inputs behind every state that a worker holds, as a tree of runs that share their beginnings.
 *
 * The input tree lives in memory shared with the worker's parent. When the game crashes or hangs,
 * the parent reads from it which call was running and which inputs led there. */
#pragma once

#include <stdbool.h>

#include "agent/stop.h"
#include "base/inputs.h"
#include "base/shared.h"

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

typedef struct input_tree_head {
    game_status status;      /* of a game that runs in the same process */
    volatile uint64_t ticks; /* all that were run */
    input_tree_tip tip;
    uint32_t used, first_free;
} input_tree_head;

/* One process's view of the tree. */
typedef struct input_tree {
    input_tree_head *head; /* it never moves */
    shared_array nodes;
} input_tree;

/* A tree of up to `bytes`. Only the part in use costs memory or address space. */
input_tree input_tree_open(size_t bytes);
void input_tree_close(input_tree *tree);

/* Leaves the tree out of the children that this process forks from now on. */
void input_tree_keep_from_children(const input_tree *tree);

void input_tree_copy(input_tree *to, const input_tree *from);

/* For a child that `own` was kept from: puts `other` in its place, with its head at that address.
 */
void input_tree_replace(input_tree *own, const input_tree *other);

/* Ends the last run, so that another can begin. */
void input_tree_branch(input_tree *tree);

static inline void input_tree_add_tick(input_tree *tree, uint32_t held) {
    input_tree_head *head = tree->head;
    if (head->tip.last.held != held) {
        if (head->tip.last.ticks) input_tree_branch(tree);
        head->tip.last.held = held;
    }
    head->tip.last.ticks++;
    head->ticks++;
}

/* Keeps the present position until input_tree_release. */
input_tree_tip input_tree_keep(input_tree *tree);
void input_tree_release(input_tree *tree, input_tree_tip kept);
void input_tree_return(input_tree *tree, input_tree_tip kept);

/* Replaces `out` with the inputs up to the present position. It trusts nothing that is shared,
 * because a crashing game may have written anywhere. */
void input_tree_inputs(input_tree *tree, inputs *out);

/* Replaces `out` with the last `ticks` of them. False if those were not played from `kept`. */
bool input_tree_inputs_since(input_tree *tree, input_tree_tip kept, uint32_t ticks, inputs *out);

/* All the inputs up to a position that is kept. */
void input_tree_inputs_to(input_tree *tree, input_tree_tip tip, inputs *out);
