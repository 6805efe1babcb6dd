/* Small random changes to the timing of inputs, for local searches. */
#pragma once

#include "search/core/stepper.h"

/* Makes one to three changes within the first `ticks` ticks of `moves`: a press comes earlier or
 * later, lasts longer or shorter, appears or goes. Every input stays an allowed one. */
void mutate_moves(struct stepper *stepper, inputs *moves, uint32_t ticks);

/* Makes one change of input come a little earlier or later, with all that follows it. */
void mutate_timing(struct stepper *stepper, inputs *moves);
