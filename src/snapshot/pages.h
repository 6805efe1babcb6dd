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
    uint32_t first_block; /* in blocks of DELTA_BLOCK_WORDS; a whole page's worth for each */
} hot_page;

typedef struct hot_pages {
    hot_page *items; /* in the order that they became hot, so word numbers stay small */
    size_t count;
} hot_pages;

/* Takes the regions as they are now for the base. The result lasts, and grows as the game runs. */
const hot_pages *pages_watch(const region_list *state);

/* Makes the pages in this range hot, and so writable. False if none was cold. The owner of SIGSEGV
 * calls it for a fault, and anyone who has the kernel write there calls it first. */
bool pages_touch(const void *address, size_t size);
