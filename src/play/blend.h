/* Interpolation between two ticks' pictures, for a display that is faster than the game.
 *
 * A game does not say which shape is which, so they are matched here. A shape that is in both
 * pictures stands still. Any other moves from the best match nearby, or else just appears. */
#pragma once

#include "play/picture.h"

/* Makes `out` the picture that is `alpha` (0 to 1) of the way from `before` to `after`. */
void blend_pictures(const picture *before, const picture *after, double alpha, picture *out);
