/* Climbs a scheduler to a verdict, and in two islands once the level has proved hard.
 *
 * The second island is a fork (run/island.h) with its own copy of the explorer and its own part of
 * the work. The islands climb for an epoch, counted in ticks, and then tell each other what they
 * found. So the result is the same whether they run at once or in turn. */
#ifndef SEARCH_STRATEGY_ISLANDS_H
#define SEARCH_STRATEGY_ISLANDS_H

#include "search/strategy/scheduler.h"

struct islands;

/* Borrows both until islands_close. */
struct islands *islands_open(struct explorer *explorer, const search_options *options);
void islands_close(struct islands *self);

/* The stepper's `last_tick` bounds the islands together, and its route is that of either. It can go
 * on after VERDICT_STALLED, with whatever has been added to the map. */
verdict islands_climb(struct islands *self);

/* Appends the ways in which the climb may have missed something. */
void islands_describe(const struct islands *self, string_list *lines);

#endif
