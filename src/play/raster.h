/* Flat shapes with smooth edges, painted into memory. Lengths are in pixels.
 *
 * Triangles and strokes can gather in a mask that is then filled at once, so that the parts of one
 * polygon or word have no seams between them, and are no darker where they meet. */
#ifndef PLAY_RASTER_H
#define PLAY_RASTER_H

#include <foothold/canvas.h>

#include "play/font.h"

/* From the least pixel up to, but not including, the other. */
typedef struct pixel_box {
    int left, top, right, bottom;
} pixel_box;

/* Empty when zeroed. Release it with raster_free. */
typedef struct raster {
    int width, height;
    uint32_t *pixels; /* 0x00RRGGBB, row by row */
    uint8_t *mask;
    pixel_box clip, masked;
} raster;

/* Leaves the pixels undefined, and lifts the clip. */
void raster_resize(raster *surface, int width, int height);

/* Nothing is painted outside `box` from now on. */
void raster_clip(raster *surface, fh_box box);

/* Its sides move to whole pixels, so that tiles meet, unless it is too thin for that. */
void raster_rect(raster *surface, fh_box box, fh_color color);
void raster_ellipse(raster *surface, fh_box box, fh_color color);
void raster_triangle(raster *surface, const point corners[3], fh_color color);

void raster_mask_triangle(raster *surface, const point corners[3]);
void raster_mask_stroke(raster *surface, stroke line, double radius);

/* Paints through the mask, and empties it. */
void raster_fill_mask(raster *surface, fh_color color);

void raster_free(raster *surface);

#endif
