/* Spreads from the start as a wave, a tick at a time, so that each place is reached about as early
 * as it can be. Merging states loses time, so each cell keeps those that lead in every direction.
 */
#ifndef SEARCH_STRATEGY_BEAM_H
#define SEARCH_STRATEGY_BEAM_H

#include "search/core/explorer.h"
#include "search/search.h"

/* Replaces `route`, which wins, with the fastest that can be found in the stepper's budget, and
 * stops early at one that takes less than `enough_seconds`. */
void race_for_record(struct explorer *explorer, inputs *route, double enough_seconds,
                     size_t memory_bytes);

/* The same from the target's present state, in all of the budget, and with no needless press. */
void race_hasten(struct target *target, const search_options *options, inputs *route);

#endif
