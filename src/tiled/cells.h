/* The cells of a tile layer. Only those that hold a tile are kept, so the chunks of an infinite map
 * may lie any distance apart. */
#pragma once

#include "tiled/tileset.h"

/* Sets the cells of `layer`, whose map is set, from its node. */
void tiled_read_cells(tiled_loader *loader, const tiled_node *node, tiled_palette palette,
                      fh_tiled_layer *layer);
