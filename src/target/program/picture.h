/* Turns what a platform has drawn on the screen into a picture of the level. */
#pragma once

#include "target/program/platform.h"

/* Has the platform draw, and tells the shapes. `camera` is the adapter's, or empty. */
void picture_tell(const platform *from, fh_box camera, fh_box player);
