/* A folder and all that is under it. Only tree_copy follows a link. */
#pragma once

#include <sys/stat.h>

#include "base/error.h"

/* Removes a folder with all that it holds, or a file. That there is none is no failure. */
bool tree_remove(const char *path, struct error *error);

/* Copies a folder to `to`, which must not exist, leaving out any ".git". A link becomes a copy of
 * what it leads to, so that nothing written there can reach the original. */
bool tree_copy(const char *from, const char *to, struct error *error);

/* Calls `visit` for each file under `folder`, in no set order. It may remove the file. */
void tree_visit(const char *folder,
                void (*visit)(const char *path, const struct stat *info, void *context),
                void *context);
