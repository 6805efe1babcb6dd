/* The readers of a map's parts, from nodes. They call one another: a tile has objects for its
 * collision shapes, and an object's template has tilesets. */
#pragma once

#include "tiled/node.h"

/* Custom properties. A set of them is sorted by name, which makes merging two cheap. */
fh_tiled_properties tiled_read_properties(tiled_loader *loader, const tiled_node *owner);

/* All of `over`, and those of `under` that it lacks. */
fh_tiled_properties tiled_merge_properties(tiled_loader *loader, fh_tiled_properties under,
                                           fh_tiled_properties over);

/* A "gid" is the number by which a map or a template names a tile, with its flips on top. */
enum { TILED_FLIP_SHIFT = 28, TILED_GID_MASK = (1 << TILED_FLIP_SHIFT) - 1 };

/* The tilesets of one file, by their first gid. */
typedef struct tiled_palette {
    struct tiled_range *ranges;
    size_t count;
} tiled_palette;

tiled_palette tiled_read_palette(tiled_loader *loader, const tiled_node *owner);

/* The tile of a gid, whose flip bits are ignored. NULL for none, or on a failure, which is blamed
 * on `site`. */
const fh_tiled_tile *tiled_find_tile(tiled_loader *loader, tiled_palette palette, uint32_t gid,
                                     tiled_site site);

/* Reads the objects of `group` into `out`, which has room for them, and returns how many. `layer`
 * is NULL for a tile's collision shapes. */
size_t tiled_read_objects(tiled_loader *loader, const tiled_node *group, tiled_palette palette,
                          const fh_tiled_layer *layer, fh_tiled_object *out);

/* Sets the cells of `layer`, whose map is set, from its node. */
void tiled_read_cells(tiled_loader *loader, const tiled_node *node, tiled_palette palette,
                      fh_tiled_layer *layer);
