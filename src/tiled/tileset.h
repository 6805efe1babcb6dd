/* Tilesets, and the numbers ("gids") by which a map or a template names their tiles. */
#pragma once

#include "tiled/node.h"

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
