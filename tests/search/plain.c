#include "plain.h"

#include <string.h>

enum { BUCKETS = 1 << 16 };

typedef struct visited {
    LIST(unsigned char) bytes; /* of every state, end to end */
    LIST(uint32_t) older;      /* by state: the next in its bucket, plus one */
    uint32_t *buckets;         /* the newest state in each, plus one */
} visited;

/* The state's number, which is a new one if these bytes are. */
static uint32_t number_of(const fh_game *game, const unsigned char *state, visited *seen,
                          plain_graph *graph) {
    size_t size = game->state_size;
    uint32_t hash = 0;
    for (size_t i = 0; i < size; i++) hash = (hash + state[i]) * 2654435761u;
    uint32_t *bucket = &seen->buckets[hash >> 16];
    for (uint32_t at = *bucket; at; at = seen->older.items[at - 1])
        if (memcmp(seen->bytes.items + (at - 1) * size, state, size) == 0) return at - 1;
    for (size_t i = 0; i < size; i++) LIST_PUSH(&seen->bytes, state[i]);
    LIST_PUSH(&seen->older, *bucket);
    plain_state added = {0};
    game->observe(state, &added.view);
    graph->finishable |= added.view.status == FH_WON;
    LIST_PUSH(&graph->states, added);
    *bucket = (uint32_t)graph->states.count;
    return *bucket - 1;
}

plain_graph plain_search(const fh_game *game, const char *level, const uint32_t *masks,
                         size_t mask_count) {
    plain_graph graph = {0};
    visited seen = {.buckets = memory_new(BUCKETS, sizeof *seen.buckets)};
    LIST_RESERVE(&seen.bytes, game->state_size);
    LIST_RESERVE(&seen.older, 1);
    unsigned char *state = memory_new(1, game->state_size);
    game->start(state, level, 0);
    number_of(game, state, &seen, &graph);
    for (size_t from = 0; from < graph.states.count; from++) {
        if (graph.states.items[from].view.status != FH_PLAYING) continue;
        graph.states.items[from].first_edge = graph.edges.count;
        graph.states.items[from].edge_count = mask_count;
        for (size_t i = 0; i < mask_count; i++) {
            memcpy(state, seen.bytes.items + from * game->state_size, game->state_size);
            game->tick(state, masks[i]);
            uint32_t to = number_of(game, state, &seen, &graph);
            LIST_PUSH(&graph.edges, to);
        }
    }
    free(state);
    free(seen.buckets);
    LIST_FREE(&seen.bytes);
    LIST_FREE(&seen.older);
    return graph;
}

void plain_free(plain_graph *graph) {
    LIST_FREE(&graph->states);
    LIST_FREE(&graph->edges);
}
