/* A playback in the game's own window (target/window.h). Foothold draws nothing there, so the
 * window's title and the terminal say what its own window would show. */
#pragma once

#include "play/playback.h"

/* Whether there is a desktop to open a window on, as far as the environment tells. */
bool own_window_has_display(void);

/* Returns when the player quits, the game stops, or a signal interrupts it. */
void own_window_run(playback *played);
