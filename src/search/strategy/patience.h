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
    bool hasty;
    uint64_t least;    /* ticks, however small the level */
    double generosity; /* at least 1 */

    uint64_t before;         /* ticks that a repair spent in vain; the rest are counted without */
    uint64_t ticks, stalled; /* of the search; of its stall */
    uint64_t ground_tick;    /* when the last new ground was found */
    uint64_t advance_tick, advance_ground; /* when the frontier last moved much */
    uint64_t ground, sites, hidden;

    /* From the last scan of the archive. */
    uint64_t scan_tick, ledge_ends, flags_held;
    bool is_race; /* ground was covered while a countdown ran */
} patience;

/* A `hasty` search is one for a way round the break in a route of `route_ticks`. */
patience patience_begin(const struct explorer *explorer, bool hasty, uint64_t route_ticks);

/* Takes note of the ticks spent, and of what they found, since the last call. */
void patience_update(patience *self, const struct explorer *explorer);

/* The longest stall to put up with, as things stand. */
uint64_t patience_limit(const patience *self);

search_stall patience_stall(const patience *self);
