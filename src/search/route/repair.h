/* Repairs a route that used to win, after the game has changed a little.
 *
 * The ends of the old route's steps are its waypoints. The old inputs are played for as long as
 * they pass those. Where they stop doing so, a hill climb sets off from a little before, and aims
 * for the next few waypoints. From any that it touches, the rest of the old inputs are tried, and
 * so on for each break in turn. So the cost goes with the breaks, and not with the level's length.
 */
#pragma once

#include "project/replay.h"
#include "search/core/explorer.h"

typedef struct repairer repairer;

/* Borrows both until repair_close. */
repairer *repair_open(struct explorer *explorer, const replay *old_route);
void repair_close(repairer *self);

/* Goes on until the stepper halts, a break resists, or the breaks come too thick to be worth it.
 * True if it has found its goal. Either way, the explorer gains all that was seen. */
bool repair_run(repairer *self);

/* For a search that has taken over: tries the old inputs from any waypoint that it has since come
 * to, beyond the break or with something new such as a key. Repairs go on from there, for a share
 * of the search's ticks. */
void repair_rejoin(repairer *self);

/* The ticks that repair_run spent at its last break. */
uint64_t repair_futile_ticks(const repairer *self);
