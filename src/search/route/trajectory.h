/* A flight: inputs played whole from one state, with no merging on the way. Elites lose a little of
 * a jump each time they merge two states, and over a long glide that adds up to a missed ledge. */
#ifndef SEARCH_ROUTE_TRAJECTORY_H
#define SEARCH_ROUTE_TRAJECTORY_H

#include "search/core/explorer.h"

/* Called after each tick of a flight that does not end the run. */
typedef void flight_watcher(struct explorer *explorer, void *context);

/* A second or so of random inputs, added to `moves`. */
void flight_improvise(struct stepper *stepper, inputs *moves);

/* Plays `moves` from `base`, holding the last input until the player lands. Afterwards `moves` is
 * what was played. */
void flight_play(struct explorer *explorer, const checkpoint *base, inputs *moves,
                 flight_watcher *watch, void *context);

#endif
