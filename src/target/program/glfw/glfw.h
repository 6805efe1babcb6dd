/* GLFW, and so raylib, as a platform.
 *
 * GLFW's entry points are redirected to a stand-in, so it does not matter how either is linked, and
 * all of raylib's own code runs. Without a window the real GLFW is never initialised, so each of
 * its functions that is not replaced does nothing. A replacement leaves out the last arguments if
 * it has no use for them. */
#pragma once

#include "target/program/platform.h"
#include "target/program/redirect.h"

/* Every version of raylib exports this, and no game would. */
#define RAYLIB_MARK "rlglInit"

/* Does nothing unless the program has GLFW. */
void glfw_open(void);

/* What the files of this folder share. */

extern const platform glfw_platform;

long glfw_do_nothing(void);

/* input.c */

void glfw_input_open(void);
void glfw_send_key(const key *which, bool down);
void glfw_send_mouse(int x, int y, bool down);

/* In a window: passes its real events to the checker. */
void glfw_note_controls(void *window);

/* screen.c: a monitor, and the window and context of a game that has no real ones. */

void glfw_screen_open(void);

/* Tells the game if its window's size has changed. */
void glfw_report_size(void);

/* raylib.c */

void raylib_open(void);

/* After the checker has had its turn at the end of a frame. */
void raylib_begin_frame(void);
