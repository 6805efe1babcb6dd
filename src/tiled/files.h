/* Finding and opening a map and the files that it refers to. */
#pragma once

#include "tiled/node.h"

/* The tiled_source of real files. */
char *tiled_read_disk(const char *path, size_t *size);

/* The root of the file at `path`, which must be a `kind`: "map", "tileset" or "template". If it
 * cannot be read, `from` is blamed. NULL on failure. */
const tiled_node *tiled_open(tiled_loader *loader, const char *path, const char *kind,
                             tiled_site from);

/* A path written in the file of `node`, as one that the game can open. Lasts as long as the map. */
const char *tiled_resolve(tiled_loader *loader, const tiled_node *node, const char *reference);

/* What `read` makes of the `kind` of file that `node` refers to, or NULL on failure. A file is read
 * once however many refer to it, and one that leads back to itself is refused. */
typedef void *tiled_file_reader(tiled_loader *loader, const tiled_node *root);
void *tiled_follow(tiled_loader *loader, const tiled_node *node, const char *reference,
                   const char *kind, tiled_file_reader *read);
