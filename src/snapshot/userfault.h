/* Has the kernel note which pages are written: asynchronous write protection by userfaultfd, read
 * back by PAGEMAP_SCAN. Both came in Linux 6.7, and containers often forbid the first.
 *
 * A first write costs a fifth of what a signal does, and system calls can write to such pages too.
 * But nobody is told before the write, and a fork inherits none of it. Ranges are whole pages. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* False unless a test shows that writes are noted here. Its two descriptors are from 200 up. */
bool userfault_open(void);

/* Begins to watch a range. False if the kernel will not watch that kind of memory. */
bool userfault_watch(char *start, size_t size);

/* Forgets that watched pages have been written. */
bool userfault_protect(char *start, size_t size);

typedef void userfault_visitor(char *start, size_t size);

/* Visits the runs of written pages. With `has_gaps`, the range may hold memory that is not watched,
 * and each page takes several times as long. */
void userfault_find_written(char *start, size_t size, bool has_gaps, userfault_visitor *visit);

/* Visits the runs of pages that are in memory or in swap, in a range that is not yet watched. */
void userfault_find_populated(char *start, size_t size, userfault_visitor *visit);

/* The page faults of this process. While that stands still, no protected page has been written. */
long userfault_count(void);
