/* A flight: inputs played whole from one state, with no merging on the way. Cells lose a little of
 * a jump each time they merge two states, and over a long glide that adds up to a missed ledge. */
#ifndef SEARCH_FLIGHT_H
#define SEARCH_FLIGHT_H

#include "search/survey.h"

/* Called after each tick of a flight that does not end the run. */
typedef void flight_watcher(survey *land, void *context);

/* A second or so of random inputs, added to `moves`. */
void flight_improvise(walker *walk, inputs *moves);

/* Plays `moves` from `base`, holding the last input until the player lands. Afterwards `moves` is
 * what was played. */
void flight_play(survey *land, const mark *base, inputs *moves, flight_watcher *watch,
                 void *context);

#endif
