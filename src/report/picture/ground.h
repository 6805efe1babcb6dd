/* Where the player can go, by a short exploration. It is for the eye: no verdict rests on it. */
#ifndef REPORT_PICTURE_GROUND_H
#define REPORT_PICTURE_GROUND_H

#include "search/core/stepper.h"

/* These are for a worker, and leave the game in any state. */

/* Follows `route` from the present state, spreads out from it for the budget, and sends the ground,
 * the air and the deaths. */
void ground_explorer(struct target *target, stepper_options options, const inputs *route);

/* Spreads out from the present state, and sends all that the player passes through, as the trap. */
void ground_explorer_trap(struct target *target, stepper_options options);

#endif
