/* Where tiles and objects are, by the rules that Tiled draws them with. */
#pragma once

#include <foothold/tiled.h>

/* The box around one point or more. */
fh_box tiled_box_around(const fh_tiled_point *points, size_t count);

/* How many points the object will have once it is placed. */
size_t tiled_outline_count(const fh_tiled_object *object);

/* Works out `box`, `points` and `placement` from the other fields. A polygon's points come in
 * relative to its position. `outline` is room for tiled_outline_count points. */
void tiled_place_object(fh_tiled_object *object, fh_tiled_point *outline);
