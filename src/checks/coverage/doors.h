/* Finds doors, pipes and cutscenes, for checks/coverage/transitions.h to watch.
 *
 * A door may be a single step wide and need a button that does nothing anywhere
 * else, which random play seldom presses just there. So this walks over the known ground, and
 * presses each such button after every step: first in strides, and then in the least steps
 * that the player can take. The run's observers see whatever opens. */
#pragma once

#include "checks/coverage/controls.h"

/* Spends up to about `ticks`, and none in a game whose buttons all move the player. */
void doors_sweep(struct explorer *explorer, const controls *buttons, uint64_t ticks);

/* A route that holds one direction does not show where the game takes over. So at short intervals
 * along it, this steers left and right for as long as that changes nothing. */
void doors_probe_route(struct explorer *explorer, const controls *buttons, const inputs *route,
                       uint64_t ticks);
