/* Shares a survey's ticks among the rungs. search/search.h climbs it once, to a verdict. This is
 * for callers that stop and go on, or that want the map afterwards. */
#ifndef SEARCH_LADDER_H
#define SEARCH_LADDER_H

#include "search/rung.h"
#include "search/search.h"

typedef struct ladder ladder;

/* Borrows `land` until ladder_close. */
ladder *ladder_open(survey *land, size_t memory_bytes);
void ladder_close(ladder *self);

/* Climbs for about `ticks`. After VERDICT_BUDGET it can go on, unless the walker has halted. */
verdict ladder_climb(ladder *self, uint64_t ticks);

/* Gives one rung about `ticks` to itself. True if every state has then been visited. */
bool ladder_favor(ladder *self, const rung *which, uint64_t ticks);

/* Appends the ways in which the climb may have missed something. `unit` names lengths. */
void ladder_describe(const ladder *self, const char *unit, string_list *lines);

#endif
