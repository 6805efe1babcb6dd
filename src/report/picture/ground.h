/* Where the player can go, by a short exploration. It is for the eye: no verdict rests on it. */
#pragma once

#include "search/core/stepper.h"

/* For a worker: follows `route` from the present state, explores from it for the budget, and sends
 * the ground, the air and the deaths. With NULL for a route, it sends only the air, as the trap.
 * It leaves the game in any state. */
void ground_explore(struct target *target, stepper_options options, const inputs *route);
