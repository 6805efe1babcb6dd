/* Play that tries to break a rule. Exploring wants new ground, and has no use for a faster fall or
 * a longer glide over ground that it knows. These keep records of just such things, and tune the
 * flights that hold them. The coverage run's watch sees whatever comes of it. */
#ifndef CHECKS_RULES_HUNT_H
#define CHECKS_RULES_HUNT_H

#include "checks/rules/watch.h"
#include "search/core/explorer.h"

/* For the greatest speeds, for every way of hitting a floor or a wall fast, and for the nearest
 * approach to each stretch of the bounds. */
void hunt_for_edges(struct explorer *explorer, const watch *rules, uint64_t ticks);

/* For the longest time and distance off the ground, if a rule limits them. */
void hunt_in_the_air(struct explorer *explorer, const watch *rules, uint64_t ticks);

#endif
