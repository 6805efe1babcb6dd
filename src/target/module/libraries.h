/* The globals of a game's code: its module, and every library that came in with it or after it. */
#pragma once

#include "snapshot/region.h"

/* How many libraries this process has loaded. Ask before loading the game. */
size_t libraries_count(void);

/* Appends the writable and thread-local memory of each library after the first `skipped`. */
void libraries_add_globals(size_t skipped, region_list *out);
