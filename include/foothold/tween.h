/* Where to draw something that moves once a tick, on a display of any rate. Move its tween on every
 * tick, and draw it at fh_loop_alpha. Drawing then changes nothing, and is never outside a box that
 * held both of the last two positions. */
#ifndef FOOTHOLD_TWEEN_H
#define FOOTHOLD_TWEEN_H

#include <foothold/game.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fh_tween {
    fh_box from, to;
} fh_tween;

/* Once a tick, whether or not the thing has moved. */
void fh_tween_move(fh_tween *tween, fh_box now);

/* Instead of that, to begin with and after a respawn or a portal: nothing is drawn on the way. */
void fh_tween_teleport(fh_tween *tween, fh_box now);

/* An `alpha` outside 0 to 1 counts as the nearer end, and NaN as 1. */
fh_box fh_tween_at(const fh_tween *tween, double alpha);

#ifdef __cplusplus
}
#endif

#endif
