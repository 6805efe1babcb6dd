/* Mends a route that used to win, after the game has changed a little. */
#ifndef SEARCH_REPAIR_H
#define SEARCH_REPAIR_H

#include "project/replay.h"
#include "search/survey.h"

/* Varies the timing just before the point where the route leaves its recorded path, and moves on
 * each time that gets farther along it. True if the walker has found its quest. Either way, the
 * survey gains all that was seen. */
bool repair(survey *land, const replay *old_route);

#endif
