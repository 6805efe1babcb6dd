/* Custom properties. A set of them is sorted by name, which makes merging two cheap. */
#pragma once

#include "tiled/node.h"

fh_tiled_properties tiled_read_properties(tiled_loader *loader, const tiled_node *owner);

/* All of `over`, and those of `under` that it lacks. */
fh_tiled_properties tiled_merge_properties(tiled_loader *loader, fh_tiled_properties under,
                                           fh_tiled_properties over);
