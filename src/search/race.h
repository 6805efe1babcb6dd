/* Spreads from the start as a wave, a tick at a time, so that each place is reached about as early
 * as it can be. Merging states loses time, so each cell keeps those that lead in every direction.
 */
#ifndef SEARCH_RACE_H
#define SEARCH_RACE_H

#include "search/search.h"
#include "search/survey.h"

/* Replaces `route`, which wins, with the fastest that can be found in the walker's budget, and
 * stops early at one that takes less than `enough_seconds`. */
void race_for_record(survey *land, inputs *route, double enough_seconds, size_t memory_bytes);

/* The same from the host's present state, in all of the budget, and with no needless press. */
void race_hasten(host *running, const search_options *options, inputs *route);

#endif
