/* SDL2 and SDL3 as a platform (program/platform.h).
 *
 * Every call of SDL goes through a jump table, which it lets the library that SDL_DYNAMIC_API names
 * fill in. That reaches a copy that is linked statically or loaded late, and it keeps the two
 * versions apart, although their functions have the same names. The rest of SDL is real, on its
 * dummy drivers and its software renderer. Neither version's headers are needed to build this. */
#pragma once

#include "target/program/platform.h"

typedef struct sdl_rect {
    int x, y, w, h;
} sdl_rect;

typedef struct sdl_frect {
    float x, y, w, h;
} sdl_frect;

typedef int (*sdl_filter)(void *context, void *event);

typedef struct sdl_functions {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration. */
#define FUNCTION(name, in_sdl2, in_sdl3, result, ...) result (*name)(__VA_ARGS__);
#include "target/program/sdl/functions.inc"
#undef FUNCTION
} sdl_functions;

extern int sdl_version;
extern sdl_functions sdl; /* its own */
extern const platform sdl_platform;

/* What a call that has succeeded returns: 0 in SDL2, and true in SDL3. As a replacement, it is a
 * call that does nothing. */
int sdl_succeed(void);

/* Once the process has been taken over. SDL may have been entered by then, or may be later. */
void sdl_open(void);

/* Each part makes its state, and sets the functions that it replaces. */
void sdl_video_open(sdl_functions *replaced);
void sdl_input_open(sdl_functions *replaced);
void sdl_drawing_open(sdl_functions *replaced);

/* sdl/video.c: the window that was made last, or NULL. */
void *sdl_window(void);

/* sdl/input.c */

void sdl_send_key(const key *which, bool down);
void sdl_send_mouse(int x, int y, bool down);

/* For a real window: keeps its input from the game from now on, and tells of it when asked. */
void sdl_divert_input(void);
void sdl_note_controls(void);

/* sdl/drawing.c: platform.draw, for a renderer or a window's surface. */
void sdl_draw(void);
