/* What one call of `draw` drew, kept so that it can be sent, blended and painted later. */
#ifndef PLAY_PICTURE_H
#define PLAY_PICTURE_H

#include <foothold/canvas.h>

#include "base/wire.h"

enum { PICTURE_MOST_SHAPES = 200000, PICTURE_LONGEST_TEXT = 1000 };

/* An fh_shape without pointers or padding. */
typedef struct figure {
    fh_shape_kind kind;
    fh_color color;
    double numbers[6];
    size_t words_at; /* of a text, in the picture's `words` */
} figure;

/* Empty when zeroed. Release it with picture_free. */
typedef struct picture {
    fh_canvas canvas;
    fh_box camera; /* without width until one is given; the first counts */
    fh_color background;
    LIST(figure) figures;
    text words;
} picture;

/* Empties the picture, and returns a canvas that draws on it. That leaves out shapes with a number
 * that is not finite, and whatever is past the limits. */
fh_canvas *picture_begin(picture *drawn);

const char *picture_words(const picture *drawn, const figure *shape);

void picture_copy(picture *out, const picture *source);
void picture_put(text *out, const picture *drawn);
void picture_get(wire *in, picture *out);
void picture_free(picture *drawn);

#endif
