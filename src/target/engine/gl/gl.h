/* An OpenGL 3.3 that has no context and fills no pixel, so that an engine's own graphics code runs
 * as it is, with its true sizes, state and errors.
 *
 * It keeps what a picture needs: buffers, a small copy of each texture, and the triangles that are
 * drawn, as flat shapes. Those on a texture are kept until it is cleared, and those on the screen
 * only while somebody looks. Shaders do not run. A call that asks for something which it cannot
 * know is refused by name. All of it lives in the game's heap, and so in every snapshot. */
#pragma once

#include <foothold/canvas.h>

#include "base/memory.h"

typedef struct gl_options {
    /* What the engine's shaders call the uniform that takes a position to clip space, and their
     * attributes. `tint` is a second color, and may be NULL. */
    const char *matrix, *position, *texture, *color, *tint;
    /* glReadPixels gives grey, because the kind keeps those pixels from the game by itself. */
    bool guards_pixels;
} gl_options;

/* In the game's main thread, before any snapshot. */
void gl_open(const gl_options *options);

/* For a GetProcAddress. Never NULL. */
void *gl_find(const char *name);

typedef LIST(fh_shape) gl_shapes;

/* What has been drawn on the screen, in pixels from its top left corner. Nothing is clipped. */
typedef struct gl_picture {
    double width, height;
    fh_color background;
    gl_shapes shapes; /* rectangles and triangles, back to front */
    size_t backdrop;  /* how many of the first of those are the backdrop */
    fh_box mark;      /* empty if there is none */
} gl_picture;

/* Begins to keep what is drawn on the screen. */
void gl_look(void);

/* While this is on, a rectangle is not drawn but becomes the picture's mark. So a caller can learn
 * where a box ends up on the screen, through any transforms and render targets. */
void gl_set_marking(bool on);

/* While this is on, what is drawn behind all else is counted as the picture's backdrop. */
void gl_set_backdrop(bool on);

/* A count of the triangles that have been kept, on any surface. */
size_t gl_triangles_drawn(void);

/* Stops keeping. The picture lasts until the next gl_look. */
const gl_picture *gl_stop_looking(void);
