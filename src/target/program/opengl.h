/* A program's OpenGL, when it has no window: the one of engine/gl, under any platform. */
#pragma once

#include <foothold/canvas.h>

/* When the game makes a context. Takes the place of the functions that it links from libGL, too. */
void opengl_open(int width, int height);

/* A platform's `look` and `draw`. */
void opengl_look(void);
void opengl_draw(void);

/* This box of the world, if it is drawn as the mark of gl.h, tells where the camera is. */
extern const fh_box opengl_landmark;
