/* Climbs a ladder to a verdict, and in two lanes once the level has proved hard.
 *
 * The second lane is a fork (host/lane.h) with its own copy of the survey and its own part of the
 * work. The lanes climb for an epoch, counted in ticks, and then tell each other what they found.
 * So the result is the same whether they run at once or in turn. */
#ifndef SEARCH_TEAM_H
#define SEARCH_TEAM_H

#include "search/ladder.h"

typedef struct team team;

/* Borrows both until team_close. */
team *team_open(survey *land, const search_options *options);
void team_close(team *self);

/* The walker's `last_tick` bounds the lanes together, and its route is that of either. It can go on
 * after VERDICT_DRY, with whatever has been added to the map. */
verdict team_climb(team *self);

/* Appends the ways in which the climb may have missed something. */
void team_describe(const team *self, string_list *lines);

#endif
