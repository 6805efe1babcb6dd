/* A small stroke font: ASCII, Latin-1's accented letters and the four arrows. Any other character
 * is an empty box. Lengths are in heights of a line, from its top left corner. */
#ifndef PLAY_FONT_H
#define PLAY_FONT_H

#include "base/memory.h"

#define FONT_PEN_RADIUS 0.047

typedef struct point {
    double x, y;
} point;

typedef struct stroke {
    point from, to;
} stroke;

typedef LIST(stroke) stroke_list;

/* Appends the strokes of a line of UTF-8 to `out`, and returns its width. */
double font_strokes(const char *words, stroke_list *out);

double font_width(const char *words);

#endif
