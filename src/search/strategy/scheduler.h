/* Shares an explorer's ticks among the strategies. search/search.h runs one to a verdict. This is
 * for callers that stop and go on, or that want the archive afterwards. */
#pragma once

#include "search/core/verdict.h"
#include "search/route/repair.h"
#include "search/strategy/strategy.h"

typedef struct scheduler scheduler;

/* Borrows `explorer` until scheduler_close. Until then, snapshots are evicted as need be to keep
 * the search within `memory_bytes`. */
scheduler *scheduler_open(struct explorer *explorer, size_t memory_bytes);
void scheduler_close(scheduler *self);

/* From now on the effort goes to the frontier, above all to the gap that would be named, and a long
 * enough stall (search/strategy/patience.h) is VERDICT_STALLED even if there is work left.
 * `old_route` is optional, and borrowed. */
void scheduler_limit_stall(scheduler *self, const replay *old_route, bool rerouting);
search_stall scheduler_stall(const scheduler *self);

/* Multiplies the stall that scheduler_limit_stall has allowed. */
void scheduler_prolong_stall(scheduler *self, double factor);

/* From now on, what each turn finds is offered to repair_rejoin. `repair` is borrowed. */
void scheduler_rejoin(scheduler *self, repairer *repair);

/* Whether the stall is too long, after all that has been added to the archive by now. */
bool scheduler_gives_up(scheduler *self);

/* Runs for about `ticks`. After VERDICT_BUDGET it can go on, unless the stepper has halted. */
verdict scheduler_run(scheduler *self, uint64_t ticks);

/* Gives one strategy about `ticks` to itself. True if every state has then been visited. */
bool scheduler_favor(scheduler *self, const strategy *which, uint64_t ticks);

/* Appends the ways in which the search may have missed something. `unit` names lengths. */
void scheduler_describe(const scheduler *self, const char *unit, string_list *lines);

/* The rest is for search/strategy/islands.h. */

/* Runs until the strategies other than Go-Explore have spent `ticks`, and on from there for as long
 * as only a short stall is allowed. */
verdict scheduler_run_while_easy(scheduler *self, uint64_t ticks);

/* From now on, does only this island's part of the work, and never restarts by itself. */
void scheduler_become_island(scheduler *self, which_island island);

/* Runs for about as long as `ticks` of Go-Explore take, under a new memory limit. */
verdict scheduler_run_epoch(scheduler *self, uint64_t ticks, size_t memory_bytes);

/* A search that has stalled early can afford to go over the same ground again. */
bool scheduler_may_restart(const scheduler *self);
void scheduler_restart(scheduler *self);

size_t scheduler_bytes(const scheduler *self);

/* The second island searches the finest grid, so its line on that replaces the first island's. */
char *scheduler_describe_grid(const scheduler *self, const char *unit);
void scheduler_describe_with(const scheduler *self, const char *unit, const char *grid_line,
                             string_list *lines);
