/* Spreads from the start as a wave, a tick at a time, so that each place is reached about as early
 * as it can be. Merging states loses time, so each cell keeps those that lead in every direction.
 */
#ifndef SEARCH_RACE_H
#define SEARCH_RACE_H

#include "search/survey.h"

/* Runs one wave, until it dies out, fills the memory or the walker halts. Each `fineness` from 0
 * costs a few times more than the last. The walker's quest sees what is reached. `pacer` is
 * the best route so far, and the walker needs a deadline. */
void race(survey *land, const inputs *pacer, unsigned fineness, size_t memory_bytes);

#endif
