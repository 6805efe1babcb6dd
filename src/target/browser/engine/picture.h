/* The `draw` entry of a JavaScript game.
 *
 * A browser game draws as it updates, and keeping what it drew would slow every tick and swell
 * every snapshot. So nothing is kept. For a picture, a fork of the process runs one more frame with
 * the canvas recording, and the game itself is left exactly as it was. Restoring a snapshot would
 * not do: the extra frame may print, or end the process. */
#pragma once

#include <foothold/canvas.h>

void picture_draw(void *state, fh_canvas *canvas);
