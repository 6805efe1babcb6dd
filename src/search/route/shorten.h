/* Makes a route that random play stumbled on into one that a person can read. */
#pragma once

#include "search/core/stepper.h"

typedef enum shorten_scope {
    SHORTEN_PRESSES, /* only drop presses and join close ones, which keeps the path */
    SHORTEN_ALL      /* also cut detours and waits */
} shorten_scope;

/* `route` leads from the level's start, through the stepper's start, to `wanted`. It is replaced by
 * one that has been seen to do so too. Stops when the stepper's budget is spent, or an allowance in
 * proportion to the route. */
void shorten(struct stepper *stepper, goal_predicate wanted, shorten_scope scope, inputs *route);

/* The same for a route to its own goal that the stepper has just found, which every green check
 * pays for. It spends at most half as many ticks as the stepper has so far, unless they are so
 * cheap that more would not be noticed. */
void shorten_found(struct stepper *stepper, shorten_scope scope, inputs *route);

/* For a route whose goal no predicate can see: shortens the way to the last ground that comes at
 * least `kept_seconds` before its end, and leaves the rest as it is. The player may arrive there at
 * another speed or time, so the caller must test the result. */
void shorten_approach(struct stepper *stepper, double kept_seconds, inputs *route);
