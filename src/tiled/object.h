/* Objects, and the templates behind them. */
#pragma once

#include "tiled/tileset.h"

/* Reads the objects of `group` into `out`, which has room for them, and returns how many. `layer`
 * is NULL for a tile's collision shapes. */
size_t tiled_read_objects(tiled_loader *loader, const tiled_node *group, tiled_palette palette,
                          const fh_tiled_layer *layer, fh_tiled_object *out);
