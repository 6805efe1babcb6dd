/* Exact states, and where each input leads from them, as exhaustive search meets them. */
#pragma once

#include "base/memory.h"
#include "base/table.h"

/* Where an input leads if it ends the run. */
#define GRAPH_END UINT32_MAX

/* Empty when zeroed. States are numbered breadth first, from 0 for the stepper's start. */
typedef struct state_graph {
    table numbers;        /* identity -> state */
    LIST(uint32_t) edges; /* for each state in turn, one for each of the stepper's masks */
} state_graph;

static inline void state_graph_free(state_graph *graph) {
    table_free(&graph->numbers);
    LIST_FREE(&graph->edges);
}
