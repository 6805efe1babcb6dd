/* How softlock tells states apart where their bytes never repeat. A view key holds what the view
 * shows: a position much finer than a tile, a speed, a size, a mode, and whether the buttons have
 * stopped working. A full key adds the inferred flags and timers.
 *
 * `explorer` is the coverage run's, and gives the scale. `stepper` may be another stepper in the
 * same target, and must have just stepped. */
#pragma once

#include "search/core/explorer.h"

uint64_t view_key(const struct explorer *explorer, const struct stepper *stepper);

/* What hash_add makes a view key into a full key with. Slow. */
uint64_t hidden_key(struct explorer *explorer, struct stepper *stepper);

/* Every button has been tried for a while, and the player has not moved. */
bool player_is_stuck(const struct stepper *stepper);

/* Only such states are compared. Those in the air differ in too many ways. */
static inline bool player_is_steady(const struct stepper *stepper) {
    return stepper->now.grounded || player_is_stuck(stepper);
}
