/* How an engine's glue, a script inside it, talks to the library that is preloaded there.
 *
 * There is one call. Its reply is never NULL, and lasts until the next call.
 *
 *   Verb     Numbers                 Words    Reply
 *   ask                              a key    "level" ("" if the game is only to be described),
 *                                             "seed", "adapter" (its path), "source" (its name in
 *                                             messages), "window" ("1" or ""),
 *                                             or "changes": a NAME=VALUE line for each parameter
 *                                             that is not to have its default
 *   game     see tell_game           name
 *   button                           name
 *   level                            name
 *   param    value, fh_param_type    name
 *   loaded                                    comes only if there is a level to start
 *   wait                             why      one frame of starting the level has passed
 *   broken                           why      for the next view
 *   view     see tell_view           mode     the next command
 *   key                              facts    the next command
 *   target   a box, taken            name
 *   listed                                    the next command
 *   shapes   8 for each fh_shape     text     (kind, color and six numbers)
 *   control  see tell_control        name     in a window: a key or the like, as in target/window.h
 *   shown                                     the next command
 *   threw                            message, and the stack on further lines; no reply
 *   refuse                           why the game cannot be checked; no reply
 *
 * The first view marks the level's start. A command is "tick HELD", "frame HELD...", "draw WHOLE",
 * "key" or "list", which is answered by a "target" for each, and then "listed".
 * A frame lists the masks of buttons that have been held since the last, if they changed.
 * The first three are answered by a view, after any shapes. A mode or a key that is a whole number
 * stands for itself, and other text for its hash.
 *
 * In a window, the commands are "tick HELD" and "show MICROSECONDS TITLE". The glue keeps all real
 * input from the game, and does not wait for the display in a tick. To show, it sets the title,
 * puts the last frame on the screen, takes the window's events, tells a "control" for each, and
 * then tells "shown". That much of the game's time has passed since it last did.
 *
 * While the glue waits for a command, the process may be restored to any time at which it waited
 * before. So it keeps its state in ordinary variables, and knows nothing of snapshots. */
#pragma once

#include <stddef.h>

enum tell_game {
    GAME_TICK_HZ,
    GAME_Y_UP,
    GAME_HAS_KEY,
    GAME_HAS_FRAME,
    GAME_HAS_DRAW,
    GAME_IGNORES_LEVEL,
    GAME_DRAWS_A_FRAME,   /* it answers "draw" by running one more frame, which the host undoes */
    GAME_IGNORES_DISPLAY, /* it keeps its own rate with no vsync, however slow the display is */
    GAME_HAS_TARGETS,
    GAME_NUMBERS
};

/* A box is four numbers. */
enum tell_view {
    VIEW_STATUS,
    VIEW_PLAYER,
    VIEW_GROUNDED = VIEW_PLAYER + 4,
    VIEW_VX,
    VIEW_VY,
    VIEW_ROOM,
    VIEW_RESOURCE,
    VIEW_BOUNDS,
    VIEW_GOAL = VIEW_BOUNDS + 4,
    VIEW_TICKS = VIEW_GOAL + 4,
    VIEW_NUMBERS
};

enum tell_target { TARGET_BOX, TARGET_TAKEN = TARGET_BOX + 4, TARGET_NUMBERS };

enum tell_control { CONTROL_IS_DOWN, CONTROL_REPEATS, CONTROL_BUTTONS, CONTROL_NUMBERS };

enum { SHAPE_NUMBERS = 8 };

/* Numbers that are left out are zeros, and `words` may be NULL. */
__attribute__((visibility("default"))) const char *
foothold_tell(const char *verb, const double *numbers, size_t count, const char *words);
