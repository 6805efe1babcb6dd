/* Which parts of a game's state have ever been written since the level started.
 *
 * Most of a large state is level data that never changes. Its pages are made read-only once; the
 * first write to one is caught, and from then on that page is hot. Snapshots look only at hot
 * pages. There is one set to a process, since a signal handler keeps it. */
#pragma once

#include <stdint.h>

#include "snapshot/region.h"

typedef struct hot_page {
    uint64_t *live;
    const uint64_t *base; /* as it was when the level had started */
    uint32_t words;
    uint32_t first_block; /* numbered through all the regions, in blocks of DELTA_BLOCK_WORDS */
} hot_page;

typedef struct hot_pages {
    hot_page *items; /* in order of first_block */
    size_t count;
} hot_pages;

/* Takes the regions as they are now for the base. The result lasts, and grows as the game runs. */
const hot_pages *pages_watch(const region_list *state);
