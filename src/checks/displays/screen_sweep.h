/* Watches the screen for something that sweeps across it in the one tick of a teleport.
 *
 * This needs no world coordinates, which a scrolling game's picture may lack, or have only by
 * assuming that the player is drawn where it is. Under a camera that has snapped, a smeared player
 * sweeps along the teleport. Under one that follows the smear, the scenery sweeps the other way. */
#pragma once

#include <foothold/canvas.h>

#include "base/memory.h"
#include "base/table.h"

/* The display that shows a smear, and the equal steps that it shows within the tick. */
enum { FRAMES_A_TICK = 4, SWEEP_FRAMES = FRAMES_A_TICK - 1 };

static const double sweep_tolerance = 0.15; /* of a frame's step */

/* The shapes of one look: a kind, a color and a size. Only a lone one can be followed. */
typedef struct figure {
    unsigned count;  /* in this frame */
    bool was_alone;  /* in the frame before */
    double at, was;  /* along the teleport, from the camera's corner */
    double step;     /* the first of the streak, in frames' shares of the teleport */
    double midway;   /* the time of its second step */
    unsigned streak; /* of equal steps */
} figure;

/* Set the first three members, and zero the rest. Release it with screen_sweep_free. */
typedef struct screen_sweep {
    int axis;      /* 0 for x, 1 for y */
    double way;    /* the teleport's length, with its sign */
    double moment; /* its time */

    double camera;
    table looks; /* -> 1 + an index of `figures` */
    LIST(figure) figures;

    bool swept, is_scenery;
    double swept_time;
} screen_sweep;

void screen_sweep_add(screen_sweep *self, const fh_shape *shape);

/* After the shapes of the frame at `time`. */
void screen_sweep_end_frame(screen_sweep *self, double time, double tick_hz);

void screen_sweep_free(screen_sweep *self);
