/* Finds the camera of a game that draws in the screen's coordinates, from its drawing alone.
 *
 * Scenery that two pictures share votes for how far the screen has scrolled between them, as in
 * image registration. The player's figure fixes the origin, and settles a doubt: it is a rare shape
 * of about the player's size. The picture must be at the scale of the world. */
#pragma once

#include <foothold/canvas.h>

enum { SCROLL_MOST_LANDMARKS = 2048 };

typedef struct landmark {
    uint64_t look; /* a hash of its color and size */
    double x, y;   /* in the world */
} landmark;

/* What is kept of the last picture. Zeros stand for none. */
typedef struct scroll_memory {
    landmark landmarks[SCROLL_MOST_LANDMARKS];
    size_t count;
} scroll_memory;

/* What has been drawn, in pixels from the screen's top left corner. */
typedef struct screen_picture {
    double width, height;
    fh_color background;
    const fh_shape *shapes; /* back to front */
    size_t count;
} screen_picture;

/* Keeps a picture whose camera is known, for finding the next. */
void scroll_remember(scroll_memory *last, const screen_picture *picture, fh_box camera);

/* The part of the world that the picture shows. The picture is kept too. */
fh_box scroll_find_camera(scroll_memory *last, const screen_picture *picture, fh_box player);
