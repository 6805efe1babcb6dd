/* `foothold play`: a playback (play/playback.h), shown in a window.
 *
 * The window is a program of its own (play/window/), and the game is in a worker. So this process
 * never loads SDL or starts a thread, and it outlives either to write what the player did.
 * An engine's game is shown in its own window instead, and a browser game in the user's browser
 * (play/own_window.h). */
#pragma once

#include "play/playback.h"

/* Returns when the player quits. `*failed` is whether the game ever stopped, by whoever's fault. */
bool play_run(const play_options *options, bool *failed, struct error *error);
