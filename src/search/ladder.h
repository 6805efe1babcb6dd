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

/* The rest is for search/team.h. */

/* Climbs until the rungs other than exploring have spent `ticks`. */
verdict ladder_climb_while_easy(ladder *self, uint64_t ticks);

/* From now on, does only this lane's part of the work. */
void ladder_part(ladder *self, which_lane lane);

/* Climbs for about as long as `ticks` of exploring take, and does not renew when it is dry. */
verdict ladder_climb_part(ladder *self, uint64_t ticks, size_t memory_bytes);

/* A climb that has dried up may go over the same ground again, with other luck. */
bool ladder_may_renew(const ladder *self);
void ladder_renew(ladder *self);

size_t ladder_bytes(const ladder *self);

/* The lines that only the second lane can write, and ladder_describe with those in their place. */
void ladder_describe_second(const ladder *self, const char *unit, string_list *lines);
void ladder_describe_with(const ladder *self, const char *unit, const string_list *second,
                          string_list *lines);

#endif
