/* How much work is worth doing, from the costs that a target declares. No clock is read, so every
 * machine does the same work. */
#pragma once

#include "target/game_info.h"

/* Ticks for one check of one level, when the user has chosen none. */
uint64_t budget_default(const target_costs *costs);

/* How many operations that each cost `cost` fit in `seconds`, at the declared costs. */
uint64_t budget_count(double seconds, double cost);

/* Whether a cold start costs so much that an instance is worth keeping, and resetting. */
bool budget_starts_are_slow(const target_costs *costs);
