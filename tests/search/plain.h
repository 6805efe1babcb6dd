/* The truth about a small level: every state under every input, compared byte for byte. It shares
 * nothing with src/search but the game, so the two can be held against each other. */
#ifndef SEARCH_PLAIN_H
#define SEARCH_PLAIN_H

#include <foothold/game.h>

#include "base/memory.h"

typedef struct plain_state {
    fh_view view;
    size_t first_edge, edge_count; /* none if the run has ended */
} plain_state;

typedef struct plain_graph {
    LIST(plain_state) states; /* breadth first, from the level's start */
    LIST(uint32_t) edges;     /* the state that each input leads to */
    bool finishable;
} plain_graph;

/* Runs `game` in this process. Its state must have no padding, and must not count ticks. Release
 * the result with plain_free. */
plain_graph plain_search(const fh_game *game, const char *level, const uint32_t *masks,
                         size_t mask_count);

void plain_free(plain_graph *graph);

#endif
