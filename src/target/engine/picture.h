/* Turns what a game has drawn on its screen into a picture of the level. */
#pragma once

#include "target/engine/scroll.h"

/* Answers "draw" (engine/tell.h) with the camera and the shapes, in the world's coordinates. If
 * `camera` is empty, it is inferred, at the zoom of the last that was not. */
void picture_tell_world(const screen_picture *picture, fh_box camera, fh_box player);
