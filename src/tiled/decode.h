/* Tile numbers out of every encoding and compression. */
#pragma once

#include "tiled/node.h"

/* Fills `gids`, which comes zeroed, with exactly `count` numbers from `holder`. That is either
 * `data`, which names the encoding, or one of its chunks. */
void tiled_decode(tiled_loader *loader, const tiled_node *data, const tiled_node *holder,
                  uint32_t *gids, size_t count);
