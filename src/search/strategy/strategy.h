/* One way of looking for new ground. The scheduler gives each strategy turns until none has work
 * left. */
#pragma once

#include "base/text.h"
#include "project/replay.h"
#include "search/core/explorer.h"

typedef enum turn {
    TURN_IDLE, /* nothing to do, until another strategy finds something */
    TURN_WORKED,
    TURN_EXHAUSTED /* every state has been visited */
} turn;

/* `work` is `size` bytes of the strategy's own, zeroed at first. */
typedef struct strategy {
    size_t size;

    /* Does a little: a few thousand ticks at most, where the game allows. */
    turn (*take_turn)(struct explorer *explorer, void *work);

    /* Optional: memory that it holds, snapshots aside. */
    size_t (*bytes)(const void *work);

    /* A line on what it tried, and so may have missed, for free(); or NULL. `unit` names lengths.
     */
    char *(*describe)(const struct explorer *explorer, const void *work, const char *unit);

    /* Optional. */
    void (*close)(struct explorer *explorer, void *work);

    /* Optional: makes ready to go over the same ground again, with other random choices. */
    void (*restart)(struct explorer *explorer, void *work);
} strategy;

extern const strategy explore_strategy;  /* Go-Explore: rollouts from the least tried cells */
extern const strategy uniform_strategy;  /* a few rollouts from all ground, however far back */
extern const strategy flags_strategy;    /* infers the flags and timers that `mode` leaves out */
extern const strategy sampling_strategy; /* or in a large state, samples for counters */
extern const strategy tour_strategy;     /* and carries any unseen key over all ground */
extern const strategy frontier_strategy; /* hill climbs on trajectories at the archive's edge */
extern const strategy gap_strategy;      /* and at the gap that would be named */
extern const strategy wait_strategy;     /* stands on ledges while the world moves */
extern const strategy grid_strategy;     /* every input from every cell of finer and finer grids */
extern const strategy exhaustive_strategy; /* every input from every state */

/* Runs explore_strategy with no scheduler, until it is idle or the stepper halts. */
void explore_alone(struct explorer *explorer);

/* Whether uniform_strategy knows of ground that has not had its first rollouts. */
bool uniform_is_due(const struct explorer *explorer, const void *work);

/* While `is_last`, uniform_strategy plays only those. */
void uniform_set_last(void *work, bool is_last);

/* Lets it do less on old ground, where `mode` counts things collected. */
void uniform_hurry(void *work);

/* For a search that may call a level blocked, and can afford a false counter. */
void sampling_strategy_allow_wandering(void *work);

/* How many routes sampling_strategy has sampled. */
unsigned sampling_strategy_routes(const void *work);

/* Lets flags_strategy watch a small level for less long. */
void flags_strategy_hurry(void *work);

/* `old_route` is optional, and borrowed. gap_strategy waits for at most `longest_wait` ticks. */
void gap_strategy_prepare(void *memory, const replay *old_route, uint64_t longest_wait);

/* Stands at `ledge` for `ticks`, and sets off from there again and again. */
void wait_on_ledge(struct explorer *explorer, const checkpoint *ledge, uint32_t ticks);

/* Whether exhaustive_strategy has a proof under way that looks set to end within `ticks` in all. */
bool exhaustive_is_promising(const struct explorer *explorer, const void *work, uint64_t ticks);

/* Frees what exhaustive_strategy holds, and so gives up the proof. False if none was under way. */
bool exhaustive_abandon(struct explorer *explorer, void *work);
