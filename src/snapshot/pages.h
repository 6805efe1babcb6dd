/* Which parts of a game's state have been written since the level started.
 *
 * Most of a large state is level data that never changes. Its pages are write-protected once; the
 * first write to one is noted, and from then on that page is hot. Snapshots look only at hot pages.
 * A hot page is open to writes until it is closed, and the next write opens it again.
 *
 * Writes are noted by snapshot/userfault.h, or else by mprotect and a signal. There is one set of
 * pages to a process, since a signal handler keeps it. */
#pragma once

#include <stdint.h>

#include "snapshot/region.h"

typedef enum page_tracking {
    TRACK_BY_EITHER,
    TRACK_BY_MPROTECT,
    TRACK_BY_USERFAULTFD
} page_tracking;

typedef struct hot_page {
    uint64_t *live;
    const uint64_t *base; /* as it was when the level had started */
    uint32_t words;
    uint32_t first_block; /* in blocks of DELTA_BLOCK_WORDS; a whole page's worth for each */
    uint32_t place;       /* among all pages of all regions, in the order that those were given */
} hot_page;

typedef enum page_state {
    PAGE_COLD,
    PAGE_CLOSED,
    PAGE_OPEN,
    PAGE_UNWATCHED /* hot from the start, and open for good */
} page_state;

typedef struct hot_pages {
    hot_page *items; /* in the order that they became hot, so word numbers stay small */
    size_t count;
    uint8_t *states; /* a page_state for each place */
} hot_pages;

/* Takes the regions as they are now for the base. The result lasts, and grows as the game runs.
 * Those that do not own their pages, or have under `least_watched` bytes, are not watched.
 * `how` names one way, and TRACK_BY_USERFAULTFD needs userfault_open first. */
const hot_pages *pages_watch(const region_list *state, page_tracking how, size_t least_watched);

/* Watches zeroed memory that has just been mapped at the end of a region that grows. */
void pages_grow(char *start, size_t size);

/* Opens the pages in this range. False if none was protected. The owner of SIGSEGV calls it for a
 * fault, and anyone who has the kernel write there, or discard them, calls it first. */
bool pages_touch(const void *address, size_t size);

/* Zeroes this much of the stack below the caller. Whether a page had to be opened or mapped depends
 * on all that the process has run before, and must leave no trace on a stack that is state. */
void pages_wipe_stack(size_t size);

enum { PAGES_STACK_BYTES = 1024 /* the most that pages_touch or pages_grow uses */ };

/* Brings the hot pages and their states up to date. Under mprotect they always are. */
void pages_collect(void);

/* Says that no watched page but an open one has been written since pages_collect, which may then
 * pass over the page faults that the caller's own memory has taken. */
void pages_settle(void);

/* Protects an open page again. It stays open if the system refuses. */
void pages_close(const hot_page *page);
