/* Turns a picture into pixels. */
#ifndef PLAY_PAINT_H
#define PLAY_PAINT_H

#include "play/picture.h"
#include "play/raster.h"

/* Paints what the picture's camera shows, as large as fits in the middle of `room`. The rest of
 * the surface is left alone. Text is upright whichever way y grows. */
void paint_picture(raster *surface, const picture *drawn, fh_box room, bool y_up);

#endif
