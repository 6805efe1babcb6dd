/* Beam search for the fastest route. The beam spreads from the start a tick at a time, so that each
 * cell is reached about as early as it can be. Merging states loses time, so each cell keeps the
 * state that leads in each direction. */
#pragma once

#include "search/core/explorer.h"
#include "search/search.h"

/* Replaces `route`, which wins, with the fastest that can be found in the stepper's budget, and
 * stops early at one that takes less than `enough_seconds`. True if at least one beam went
 * through the whole level, or every state was visited. */
bool beam_search(struct explorer *explorer, inputs *route, double enough_seconds,
                 size_t memory_bytes);

/* The same from the target's present state, in all of the budget, and with no needless press. */
void beam_shorten(struct target *target, const search_options *options, inputs *route);
