/* Runs a scheduler to a verdict, on two islands once the level has proved hard.
 *
 * This is the island model of parallel search. The second island is a fork (run/island.h) with its
 * own copy of the explorer and its own part of the work. Both run for an epoch, counted in ticks,
 * and then what each found migrates to the other. So the result is the same whether they run at
 * once or in turn. */
#pragma once

#include "search/strategy/scheduler.h"

struct islands;

/* Borrows `explorer` and `unit` until islands_close. There is only ever one island unless
 * `may_fork`, and unless a fork clones the target. */
struct islands *islands_open(struct explorer *explorer, size_t memory_bytes, const char *unit,
                             bool may_fork);
void islands_close(struct islands *self);

/* The first island's, which decides when both have stalled for long enough. */
scheduler *islands_scheduler(const struct islands *self);

/* The stepper's `last_tick` bounds the islands together, and its route is that of either. It can go
 * on after VERDICT_STALLED, with whatever has been added to the archive. */
verdict islands_run(struct islands *self);

/* Appends the ways in which the search may have missed something. */
void islands_describe(const struct islands *self, string_list *lines);
