/* Paints pictures with SDL's renderer, and their text with SDL_ttf.
 *
 * The renderer does not antialias, so a frame is supersampled: it is painted on a larger texture,
 * whose pixels are called samples here, and then scaled down to the output. That is too slow for
 * the software renderer, which paints straight on the output. */
#pragma once

#include <SDL_ttf.h>

#include "play/scene.h"

/* A line of text as a white texture. It is cached for as long as each frame uses it. */
typedef struct label {
    char *string;
    int font_size, w, h;
    double stretch;       /* from the texture to the size that was last asked for */
    SDL_Texture *texture; /* NULL if there is nothing to see */
    bool used;
} label;

typedef struct painter {
    SDL_Renderer *renderer;
    bool supersamples;
    SDL_Texture *frame;
    int samples_per_pixel; /* along each axis */
    double samples_per_unit;
    TTF_Font *font;
    double font_size_per_line; /* the size at which a line is 1 tall */
    LIST(label) labels;
} painter;

/* The two that can fail leave the reason in SDL_GetError. */

/* Release `*out` with painter_close before the renderer, whether or not this succeeds. */
bool painter_open(painter *out, SDL_Renderer *renderer);
void painter_close(painter *self);

/* Starts an empty frame. Lengths are then in the units of which the output is `width` wide. */
bool painter_begin(painter *self, double width);

double painter_text_width(painter *self, const char *string, double height);

/* Paints what the picture's camera shows, as large as fits in the middle of `area`. Text is upright
 * whichever way y grows. */
void painter_draw(painter *self, const picture *drawn, fh_box area, bool y_up);

/* Leaves the frame on the renderer's output. */
void painter_end(painter *self);
