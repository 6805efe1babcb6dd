/* The writable memory of the libraries in this process. */
#pragma once

#include "snapshot/region.h"

/* How many libraries this process has loaded. Ask before loading the game. */
size_t libraries_count(void);

/* Appends the writable and thread-local memory of each library after the first `skipped`: the
 * game's module, and all that came in with it or after it. */
void libraries_add_globals(size_t skipped, region_list *out);

/* Appends all that the C library keeps between calls, and returns the part that is its globals. */
region libraries_add_libc(region_list *out);

/* The writable memory of the library that holds the agent. */
region libraries_own_globals(void);

/* Whether this code is the dynamic loader's. Only after libraries_count. */
bool libraries_is_loader(const void *code);
