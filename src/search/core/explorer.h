/* A stepper that offers every state to an archive. All strategies tick through the one explorer,
 * so what any of them finds is a starting point for all. */
#pragma once

#include "search/core/archive.h"
#include "search/core/flags.h"
#include "search/core/horizon.h"
#include "search/core/roadmap.h"
#include "search/core/sampled_counters.h"
#include "search/core/stepper.h"

/* Where an input leads if it ends the run. */
#define GRAPH_END UINT32_MAX

/* Exact states, and where each input leads from them, as exhaustive search meets them. Empty when
 * zeroed. States are numbered breadth first, from 0 for the stepper's start. */
typedef struct state_graph {
    table numbers;        /* identity -> state */
    LIST(uint32_t) edges; /* for each state in turn, one for each of the stepper's masks */
    LIST(uint8_t) marks;  /* for each edge */
} state_graph;

/* What the player is at the end of an edge. */
enum {
    MARK_ALIVE = 1, /* and the run goes on */
    MARK_GROUNDED = 2,
    MARK_WON = 4,
    MARK_DEAD = 8,
    MARK_CRASHED = 16,
    MARK_GAME_OVER = 32 /* dead with no respawn to come; left for the graph's reader to set */
};

static inline void state_graph_free(state_graph *graph) {
    table_free(&graph->numbers);
    LIST_FREE(&graph->edges);
    LIST_FREE(&graph->marks);
}

/* A hard level is searched on two islands; see search/strategy/islands.h. */
typedef enum which_island { ISLAND_ONLY, ISLAND_FIRST, ISLAND_SECOND } which_island;

struct explorer {
    struct stepper stepper;
    struct archive archive;
    flags flags;
    /* A large state, such as an engine's, is slow to scan and has too many changing words to infer
     * flags from. Sampled counters and tours (search/strategy/tour.c) take their place. */
    bool scans_slowly, has_large_state;
    sampled_counters sampled;
    roadmap roadmap;         /* for tours; kept only if it `scans_slowly` */
    state_graph *graph;      /* optional: gains the states and edges of a proof */
    uint32_t longest_flight; /* ticks */
    which_island island;

    /* Some games let the player fall for ever. Once that has been seen, nothing is archived that is
     * `void_depth` player heights below the lowest ground. */
    double lowest_ground, void_depth;
    table falls_tried; /* column -> falls from it that were followed for longer */
    bool has_void, left_bounds;
    horizons horizons;
};

typedef enum step_result {
    STEP_ENDED, /* the run did, or the stepper halted */
    STEP_LOST, /* play goes on, but in the void, or far outside the bounds or along an endless floor
                */
    STEP_MAPPED
} step_result;

void explorer_open(struct explorer *explorer, struct target *target,
                   const stepper_options *options);
void explorer_close(struct explorer *explorer);

step_result explorer_step(struct explorer *explorer, uint32_t held);
bool explorer_restore(struct explorer *explorer, const checkpoint *to); /* as stepper_restore */

/* Plays `moves` from the present state, for as long as the run lasts, and says whether it did. */
bool explorer_play(struct explorer *explorer, const inputs *moves);

/* The same from the stepper's start. */
void explorer_follow(struct explorer *explorer, const inputs *route);

/* The second half of explorer_step: archives the state that stepper_step has just reached. */
step_result explorer_note(struct explorer *explorer);

/* Archives the present state again, as after the flags have been learnt. */
void explorer_remap(struct explorer *explorer);

/* The number of the tile that the last step was archived in. */
static inline uint32_t explorer_tile(const struct explorer *explorer) {
    return explorer->archive.cells.items[explorer->archive.here].tile;
}

/* The state of an elite drawn at random. The pointer dies when the archive grows. */
const checkpoint *explorer_any_elite(struct explorer *explorer);

/* Whether a tour (search/strategy/tour.c), or running up a sampled counter, brought an elite to a
 * place that can be reached without. The way to it is then far too long to be worth playing again.
 */
static inline bool explorer_is_roundabout(const struct explorer *explorer, const elite *one) {
    const cell *cells = explorer->archive.cells.items, *in = &cells[one->cell];
    const cell *lowest = &cells[explorer->archive.tiles.items[in->tile].lowest];
    return (explorer->has_large_state && one->at.pose.flag_set && in->duplicate) ||
           (in->counter_steps > lowest->counter_steps && in->mode == lowest->mode &&
            (lowest->ground || !in->ground));
}

/* The costly strategies cannot afford every flag set. They work in two classes: from the first
 * state to reach each tile, and from the states that hold the most flags there. */
typedef enum seed_class { SEED_PLAIN, SEED_RICH, SEED_NOT } seed_class;

seed_class explorer_seed_class(const struct explorer *explorer, const elite *candidate);
