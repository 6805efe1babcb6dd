/* The window of a game that has one of its own, as an engine's game does.
 *
 * Such a game is started with target_options.window. It is stepped and observed like any other, but
 * it has no snapshots: a save holds nothing, and a restore is not allowed. No real input reaches
 * it. What the player does is reported instead, and it is for the caller to make ticks of that. */
#pragma once

#include "target/target.h"

/* A key, or a button or an axis of a pad, has gone down or up. */
typedef struct window_control {
    /* The character that a key types, or else a name such as "Left", "Escape", "F5" or "pad start",
     * in any letter case. Two controls never share one. */
    char name[40];
    bool down, repeats;
    uint32_t buttons; /* of the game's, those that it holds while it is down */
} window_control;

/* These names stand for the window itself. */
#define WINDOW_CLOSED "closed"
#define WINDOW_UNFOCUSED "unfocused" /* every control is up */

typedef LIST(window_control) window_controls;

/* Draws the present state in the window, `seconds` of the game's time after the last, and may wait
 * for the display. Replaces `out` with what the player has done since the last call. */
void target_show(struct target *target, double seconds, const char *title, window_controls *out);
