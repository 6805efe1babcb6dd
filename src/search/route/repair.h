/* Repairs a route that used to win, after the game has changed a little. */
#pragma once

#include "project/replay.h"
#include "search/core/explorer.h"

/* Hill climbs on the timing just before the point where the route leaves its recorded path, and
 * moves on each time that gets farther along it. True if the stepper has found its goal. Either
 * way, the explorer gains all that was seen. */
bool repair(struct explorer *explorer, const replay *old_route);
