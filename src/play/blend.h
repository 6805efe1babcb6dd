/* Pictures between two ticks, for a display that is faster than the game.
 *
 * A game draws whole ticks and does not say which shape is which, so they are paired here. A shape
 * that is in both pictures stands still. Any other comes from the likeliest one that looks like it,
 * if that is close by, and otherwise just appears. */
#ifndef PLAY_BLEND_H
#define PLAY_BLEND_H

#include "play/picture.h"

/* Makes `origins` a copy of `after` in which everything is where it was in `before`. */
void blend_pair(const picture *before, const picture *after, picture *origins);

/* Makes `out` the picture that is `share` of the way from `origins` to `after`. */
void blend_at(const picture *origins, const picture *after, double share, picture *out);

#endif
