/* A display list: what one call of `draw` drew, kept to be sent, blended and painted later. */
#pragma once

#include <foothold/canvas.h>

#include "base/wire.h"

/* An fh_shape without pointers or padding. */
typedef struct picture_shape {
    fh_shape_kind kind;
    fh_color color;
    double numbers[6];
    size_t text_offset; /* into the picture's `strings` */
} picture_shape;

/* Empty when zeroed. Release it with picture_free. */
typedef struct picture {
    fh_canvas canvas;
    fh_box camera; /* without width until one is given; the first counts */
    fh_color background;
    LIST(picture_shape) shapes;
    text strings;
} picture;

/* Empties the picture, and returns a canvas that draws on it. That leaves out shapes with a number
 * that is not finite, and whatever is past the limits. */
fh_canvas *picture_begin(picture *drawn);

const char *picture_text(const picture *drawn, const picture_shape *shape);

void picture_copy(picture *out, const picture *source);

/* Makes `out` the picture that is `alpha` (0 to 1) of the way from `before` to `after`.
 *
 * A game does not say which shape is which, so they are matched here. A shape that is in both
 * pictures stands still. Any other moves from the best match nearby, or else just appears. */
void picture_blend(const picture *before, const picture *after, double alpha, picture *out);

/* A picture must be the last part of its message. */
void wire_put_picture(text *out, const picture *drawn);
void wire_get_picture(wire *in, picture *out);

void picture_free(picture *drawn);
