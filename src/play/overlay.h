/* What the window shows over the game: the bar with its slider, messages and the list of keys. */
#pragma once

#include "play/scene.h"

/* The height of the bar, which is under the game. */
enum { OVERLAY_BAR_H = 64 };

/* Lengths are in the window's own units. */
typedef struct overlay {
    const scene *shown;
    window_state window;
    fh_canvas *canvas;
    double (*text_width)(void *font, const char *string, double height);
    void *font;
} overlay;

void overlay_draw(const overlay *self);

const char *overlay_state_name(play_state state);

/* Whether the mouse is on the slider, and how far along it. */
bool overlay_is_on_slider(const window_state *window);
double overlay_slider_fraction(const window_state *window);
