/* How states are told apart where their bytes never repeat. A stance is what the view shows: a
 * cell much finer than the archive's, a speed, a size, a mode, and whether the buttons have stopped
 * working. A situation is a stance together with the hidden flags and timers. */
#ifndef CHECKS_SOFTLOCK_STANCE_H
#define CHECKS_SOFTLOCK_STANCE_H

#include "search/core/explorer.h"

/* `explorer` is the coverage run's, and gives the scale. `stepper` may be another stepper in the
 * same target, and must have just stepped. */
uint64_t stance_of(const struct explorer *explorer, const struct stepper *stepper);
uint64_t stance_flags(struct explorer *explorer, struct stepper *stepper);

/* The square of the archive, whatever the mode. */
uint64_t stance_tile(const struct explorer *explorer, const pose *at);

/* Every button has been tried for a while, and the player has not moved. */
bool stance_is_stuck(const struct stepper *stepper);

/* States in the air differ in too many ways for one to vouch for another. */
static inline bool stance_is_steady(const struct stepper *stepper) {
    return stepper->now.grounded || stance_is_stuck(stepper);
}

#endif
