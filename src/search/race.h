/* Spreads from the start as a wave, a tick at a time, so that each place is reached about as early
 * as it can be. Merging states loses time, so each cell keeps those that lead in every direction.
 */
#ifndef SEARCH_RACE_H
#define SEARCH_RACE_H

#include "search/search.h"
#include "search/survey.h"

/* Runs one wave, until it dies out, fills the memory or the walker halts. Each `fineness` from 0
 * costs a few times more than the last. The walker's quest sees what is reached. `pacer` is
 * the best route so far, and the walker needs a deadline. */
void race(survey *land, const inputs *pacer, unsigned fineness, size_t memory_bytes);

/* Replaces `route`, which wins, with the fastest that can be found in the walker's budget, and
 * stops early at one that takes less than `enough_seconds`. */
void race_for_record(survey *land, inputs *route, double enough_seconds, size_t memory_bytes);

/* The same from the host's present state, in all of the budget, and with no needless press. */
void race_hasten(host *running, const search_options *options, inputs *route);

#endif
