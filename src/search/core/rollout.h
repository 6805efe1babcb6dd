/* Rollouts: random play from a state. A style is a number that fixes how often each button is held
 * and for how long, so that one rollout runs right and hops while another never jumps. A style that
 * found something is worth trying again from there. */
#pragma once

#include "search/core/explorer.h"

/* The next buttons, and how long to hold them. */
input_run style_next(struct stepper *stepper, uint64_t style);

/* Plays from the present state until `patience` ticks have passed without a new cell. It sits
 * through a cutscene, and does not give up in the middle of a jump. */
void rollout(struct explorer *explorer, uint64_t style, uint32_t patience);

/* Holds nothing for `ticks`. False if the run did not last. */
bool rollout_idle(struct explorer *explorer, uint32_t ticks);
