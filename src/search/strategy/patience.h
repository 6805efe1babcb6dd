/* When a search has stalled for long enough to stop.
 *
 * A stall is counted in ticks. All that is new takes a part off it: ground a large part, and a
 * place in the air a small one. So a search goes on while it gets anywhere, but the last few
 * corners of a level do not each start the count again. How long a stall may be follows from the
 * target's declared costs, the size of the frontier, and the ticks that it took to get there. */
#pragma once

#include "search/core/explorer.h"
#include "search/core/verdict.h"

enum { FEW_LEDGE_ENDS = 6 }; /* a level with no more is small */

typedef struct patience {
    bool rerouting;       /* as in search_options */
    uint64_t least;       /* ticks, however small the level */
    uint64_t route_ticks; /* of the old route */
    double cost_scale;    /* at most 1: less where ticks are slow */
    double budget_scale;  /* at least 1: the budget, in default budgets */

    uint64_t before; /* ticks of a failed repair and of tours, which the fields below leave out */
    uint64_t ticks, stalled;       /* of the search; of its stall */
    uint64_t stalled_in_view;      /* the same, not counting hidden state as progress */
    LIST(uint64_t) ground_ticks;   /* when each cell of ground was found */
    LIST(uint64_t) distance_ticks; /* and ground at each distance, if rerouting */
    uint64_t rank,
        collected_tick; /* the highest; when it or a ledge was last gained, if collecting */
    uint64_t sites, tiles, flags;
    uint64_t modes, sets;    /* all; those that are only other sets of things to collect */
    uint64_t counter_credit; /* ticks that those and sampled counters took off, if rerouting */

    /* From the last scan of the archive. */
    uint64_t scan_tick, ledge_ends, flags_held;
    bool is_race; /* ground was covered while a countdown ran */
} patience;

/* `route_ticks` is the length of the old route, if `rerouting`. */
patience patience_begin(const struct explorer *explorer, bool rerouting, uint64_t route_ticks);

/* Takes note of the ticks spent, and of what they found, since the last call. */
void patience_update(patience *self, const struct explorer *explorer);

/* The longest stall to put up with, as things stand. */
uint64_t patience_limit(const patience *self);

/* Since the last new ground, or if rerouting, since it last got farther. */
search_stall patience_stall(const patience *self);
search_stall patience_since_ground(const patience *self);

void patience_free(patience *self);
