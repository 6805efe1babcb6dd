/* Snapshots of a large state, which share the pages that they have in common.
 *
 * A version is one page's delta from the base. Each is stored once, under a hash of its content,
 * and a snapshot is the list of those keys in the order of the pages. So a page that stands still
 * costs a snapshot one word, and a restore passes over it. After a while it is closed, and then it
 * is not even read. Until then a hash of the whole page shows that it is as it was, at half the
 * reading that a comparison would take.
 *
 * Which pages are hot or open depends on how writes are noted, and on all that the process has run
 * before. Keys and sizes depend on neither. */
#pragma once

#include "snapshot/delta.h"
#include "snapshot/pages.h"

typedef struct versioned_page {
    const hot_page *page;
    struct version *version; /* what it held when last looked at; NULL for the base */
    uint64_t key;            /* of that version, or 0 */
    uint64_t content;        /* a hash of the whole page, as that version has it */
    uint64_t base_content;   /* and as the base has it */
    uint32_t visits;         /* since it last changed, closed or opened */
    uint32_t patience;       /* the visits without a change after which it is closed */
    bool was_closed;
    bool is_numbered; /* for snapshot/image.c */
} versioned_page;

typedef struct versions {
    const hot_pages *hot;
    uint32_t reopening_cost;          /* in visits to an open page */
    uint32_t scan_cost;               /* likewise; the pages that one scan finds open share it */
    uint32_t reopened, last_reopened; /* pages, in this pass and in the last that had any */
    LIST(versioned_page) pages;       /* one for each hot page, in the same order */
    LIST(uint32_t) by_place;          /* indices of those */
    struct version **buckets;
    size_t bucket_count, count;
    size_t bytes; /* that all versions take */
    word_list delta;
    LIST(struct visited) open; /* the pages that this pass must read or write */
} versions;

void versions_open(versions *self, const hot_pages *hot, page_tracking how);

/* Brings each page's version up to date with memory. */
void versions_update(versions *self);

/* The keys of a snapshot are valid until the next update or restore, or else while it is kept. */
void versions_keep(versions *self, packed keys);
void versions_release(versions *self, packed keys);
void versions_restore(versions *self, packed keys);

/* Its blocks are numbered from 0. Empty for the base. */
packed versions_delta(const versioned_page *page);
