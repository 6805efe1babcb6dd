/* Measures how high the real code jumps, at the gap and elsewhere. */
#ifndef SEARCH_JUMP_H
#define SEARCH_JUMP_H

#include "search/ledge.h"

/* Fills in `rise_here` and `rise_elsewhere`. The jump is whichever single button, held from a
 * standstill, most often lifts the player highest. */
void jump_measure(survey *land, const ledge *last, gap *named);

#endif
