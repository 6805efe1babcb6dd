/* Shares an explorer's ticks among the strategies. search/search.h climbs it once, to a verdict.
 * This is for callers that stop and go on, or that want the map afterwards. */
#ifndef SEARCH_STRATEGY_SCHEDULER_H
#define SEARCH_STRATEGY_SCHEDULER_H

#include "search/strategy/strategy.h"
#include "search/search.h"

typedef struct scheduler scheduler;

/* Borrows `explorer` until scheduler_close. */
scheduler *scheduler_open(struct explorer *explorer, size_t memory_bytes);
void scheduler_close(scheduler *self);

/* Climbs for about `ticks`. After VERDICT_BUDGET it can go on, unless the stepper has halted. */
verdict scheduler_run(scheduler *self, uint64_t ticks);

/* Gives one strategy about `ticks` to itself. True if every state has then been visited. */
bool scheduler_favor(scheduler *self, const strategy *which, uint64_t ticks);

/* Appends the ways in which the climb may have missed something. `unit` names lengths. */
void scheduler_describe(const scheduler *self, const char *unit, string_list *lines);

/* The rest is for search/strategy/islands.h. */

/* Climbs until the strategies other than exploring have spent `ticks`. */
verdict scheduler_climb_while_easy(scheduler *self, uint64_t ticks);

/* From now on, does only this island's part of the work. */
void scheduler_part(scheduler *self, which_island island);

/* Climbs for about as long as `ticks` of exploring take, and does not renew when it is dry. */
verdict scheduler_climb_part(scheduler *self, uint64_t ticks, size_t memory_bytes);

/* A climb that has dried up may go over the same ground again, with other luck. */
bool scheduler_may_renew(const scheduler *self);
void scheduler_renew(scheduler *self);

size_t scheduler_bytes(const scheduler *self);

/* The lines that only the second island can write, and scheduler_describe with those in their
 * place. */
void scheduler_describe_second(const scheduler *self, const char *unit, string_list *lines);
void scheduler_describe_with(const scheduler *self, const char *unit, const string_list *second,
                             string_list *lines);

#endif
