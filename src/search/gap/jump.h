/* Measures how high the real code jumps, at the gap and elsewhere. */
#pragma once

#include "search/gap/ledge.h"

/* Fills in `rise_here` and `rise_elsewhere`. The jump is whichever single button, held from a
 * standstill, most often lifts the player highest. */
void jump_measure(struct explorer *explorer, const ledge *last, gap *named);
