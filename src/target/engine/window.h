/* An engine in its own window (target/window.h), as the library that is preloaded there sees it. */
#pragma once

#include "target/kind.h"

/* Starts the level, and returns a driver that can only step, observe and show. `give` hands the
 * glue a command, and runs the engine until that has been answered. */
driver *window_driver_open(const fh_game *game, void (*give)(const char *command),
                           game_status *status);

/* For the verb "control" (engine/tell.h). */
void window_note_control(const double *numbers, size_t count, const char *name);
