#include "snapshot/versions.h"

#include <string.h>

#include "base/hash.h"
#include "snapshot/page_hash.h"

/* What it costs to close a page and have it opened again, in visits to an open one. A page is
 * closed once it has wasted that much, which is never worse than twice the best choice. */
enum { USERFAULTFD_REOPENING = 24, MPROTECT_REOPENING = 96 };

/* Under userfaultfd, one page that opens also costs a scan of all the others. */
enum { USERFAULTFD_SCAN = 512 };

enum { MOST_PATIENCE = 1 << 14, LEAST_BUCKETS = 1 << 12 };
enum { LINE_WORDS = 8, SECOND_LEVEL = 2 }; /* of the processor's caches */

/* What an allocator and the buckets add to a version, near enough. */
enum { OVERHEAD_BYTES = 32, ROUNDING_DIVISOR = 8 };

typedef struct version {
    struct version *next; /* in its bucket */
    uint64_t key;
    uint64_t content; /* a hash of the whole page */
    uint32_t users;   /* the snapshots that are kept, and the page itself while it holds this */
    uint32_t place;
    size_t count;
    uint64_t words[];
} version;

typedef struct visited {
    versioned_page *page;
    version *wanted; /* by a restore */
} visited;

void versions_open(versions *self, const hot_pages *hot, page_tracking how) {
    *self = (versions){.hot = hot,
                       .reopening_cost =
                           how == TRACK_BY_USERFAULTFD ? USERFAULTFD_REOPENING : MPROTECT_REOPENING,
                       .scan_cost = how == TRACK_BY_USERFAULTFD ? USERFAULTFD_SCAN : 0,
                       .last_reopened = 1,
                       .buckets = (version **)memory_new(LEAST_BUCKETS, sizeof(version *)),
                       .bucket_count = LEAST_BUCKETS};
}

/* The link that leads to the version with this key, or else the last of its bucket. */
static version **link_to(const versions *self, uint64_t key) {
    version **link = &self->buckets[key & (self->bucket_count - 1)];
    while (*link && (*link)->key != key) link = &(*link)->next;
    return link;
}

static void double_buckets(versions *self) {
    version **old = self->buckets;
    size_t old_count = self->bucket_count;
    self->bucket_count *= 2;
    self->buckets = (version **)memory_new(self->bucket_count, sizeof(version *));
    for (size_t i = 0; i < old_count; i++) {
        for (version *each = old[i], *next; each; each = next) {
            version **bucket = &self->buckets[each->key & (self->bucket_count - 1)];
            next = each->next;
            each->next = *bucket;
            *bucket = each;
        }
    }
    free((void *)old);
}

static size_t cost_of(const version *one) {
    size_t bytes = sizeof *one + one->count * sizeof(uint64_t);
    return bytes + bytes / ROUNDING_DIVISOR + OVERHEAD_BYTES;
}

static bool holds(const version *one, const word_list *delta) {
    return one->count == delta->count &&
           memcmp(one->words, delta->items, delta->count * sizeof(uint64_t)) == 0;
}

/* The version that `self->delta` is of this page. One whose hash is taken gets the next. */
static version *find_or_add(versions *self, uint32_t place, uint64_t content) {
    if (self->count == self->bucket_count) double_buckets(self);
    size_t bytes = self->delta.count * sizeof(uint64_t);
    uint64_t key = hash_add(place, content);
    version **link = link_to(self, key);
    while (!key || (*link && ((*link)->place != place || !holds(*link, &self->delta))))
        link = link_to(self, ++key);
    if (*link) return *link;
    version *added = malloc(sizeof *added + bytes);
    if (!added) memory_exhausted();
    *added = (version){.key = key, .content = content, .place = place, .count = self->delta.count};
    memcpy(added->words, self->delta.items, bytes);
    self->count++;
    self->bytes += cost_of(added);
    return *link = added;
}

static void release(versions *self, version *one) {
    if (--one->users) return;
    *link_to(self, one->key) = one->next;
    self->count--;
    self->bytes -= cost_of(one);
    free(one);
}

static void set_version(versions *self, versioned_page *each, version *now) {
    if (now) now->users++;
    if (each->version) release(self, each->version);
    each->version = now;
    each->key = now ? now->key : 0;
    each->content = now ? now->content : each->base_content;
    each->visits = 0;
}

static uint64_t hash_page(const hot_page *page, const uint64_t *words) {
    return page_hash(words, page->words * sizeof *words);
}

static int compare_places(const void *a, const void *b, void *pages) {
    const hot_page *all = pages;
    uint32_t first = all[*(const uint32_t *)a].place, second = all[*(const uint32_t *)b].place;
    return (first > second) - (first < second);
}

/* Takes in the pages that have become hot, and merges them into `by_place` from the back. */
static void collect(versions *self) {
    pages_collect();
    if (self->reopened) self->last_reopened = self->reopened;
    self->reopened = 0;
    hot_page *hot = self->hot->items;
    size_t old = self->pages.count, count = self->hot->count, fresh = count - old;
    if (!fresh) return;
    uint32_t *added = memory_new(fresh, sizeof *added);
    for (size_t i = old; i < count; i++) {
        uint64_t content = hash_page(&hot[i], hot[i].base);
        LIST_PUSH(&self->pages, (versioned_page){.page = &hot[i],
                                                 .content = content,
                                                 .base_content = content,
                                                 .patience = self->reopening_cost});
        added[i - old] = (uint32_t)i;
    }
    qsort_r(added, fresh, sizeof *added, compare_places, hot);
    uint32_t *all = LIST_RESERVE(&self->by_place, count);
    self->by_place.count = count;
    while (fresh) {
        bool old_is_last = old && hot[all[old - 1]].place > hot[added[fresh - 1]].place;
        all[--count] = old_is_last ? all[--old] : added[--fresh];
    }
    free(added);
}

/* Counts a visit, and says whether the page may have been written since the last one.
 *
 * Many pages are written on every tick and yet look the same, as one with a lock does. So a page
 * that opens again before closing it has paid is given twice as long the next time. */
static bool visit(versions *self, versioned_page *each) {
    each->visits += each->visits < MOST_PATIENCE;
    if (self->hot->states[each->page->place] == PAGE_CLOSED) return false;
    if (each->was_closed) {
        self->reopened++;
        if (each->visits < self->reopening_cost + self->scan_cost / self->last_reopened) {
            if (each->patience < MOST_PATIENCE / 2) each->patience *= 2;
        } else if (each->patience > self->reopening_cost) {
            each->patience /= 2;
        }
        each->was_closed = false;
        each->visits = 0;
    }
    return true;
}

static void close_if_still(versioned_page *each) {
    if (each->visits < each->patience) return;
    pages_close(each->page);
    each->was_closed = true;
    each->visits = 0;
}

/* Pages lie all over memory and have mostly left the caches, so a pass would spend its time waiting
 * for one line after another. It lists its pages first, and asks for each one turn ahead. */
__attribute__((always_inline)) static inline void prefetch(const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i += LINE_WORDS) __builtin_prefetch(words + i, 0, SECOND_LEVEL);
}

__attribute__((always_inline)) static inline void prefetch_page(const versioned_page *each,
                                                                bool will_change) {
    prefetch(each->page->live, each->page->words);
    if (!will_change) return;
    prefetch(each->page->base, each->page->words);
    __builtin_prefetch(each->version);
}

static void store_version(versions *self, versioned_page *each, uint64_t content) {
    const hot_page *page = each->page;
    self->delta.count = 0;
    delta_encode(page->live, page->base, page->words, 0, &self->delta);
    set_version(self, each, self->delta.count ? find_or_add(self, page->place, content) : NULL);
}

void versions_update(versions *self) {
    collect(self);
    self->open.count = 0;
    for (size_t i = 0; i < self->pages.count; i++) {
        versioned_page *each = &self->pages.items[self->by_place.items[i]];
        if (visit(self, each)) LIST_PUSH(&self->open, (visited){each, each->version});
    }
    for (size_t i = 0; i < self->open.count; i++) {
        if (i + 1 < self->open.count) {
            const versioned_page *next = self->open.items[i + 1].page;
            prefetch_page(next, next->visits <= 1); /* as it did the last time */
        }
        versioned_page *each = self->open.items[i].page;
        uint64_t content = hash_page(each->page, each->page->live);
        if (content != each->content) store_version(self, each, content);
        close_if_still(each);
    }
    pages_settle();
}

void versions_keep(versions *self, packed keys) {
    for (size_t i = 0; i < keys.count; i++) (*link_to(self, keys.words[i]))->users++;
}

void versions_release(versions *self, packed keys) {
    for (size_t i = 0; i < keys.count; i++) release(self, *link_to(self, keys.words[i]));
}

packed versions_delta(const versioned_page *page) {
    return page->version ? (packed){page->version->words, page->version->count} : (packed){0};
}

static void write_version(const versioned_page *each) {
    const hot_page *page = each->page;
    memcpy(page->live, page->base, page->words * sizeof(uint64_t));
    packed delta = versions_delta(each);
    for (size_t at = 0; at < delta.count;) {
        const uint64_t *entry = delta.words + at;
        at += (size_t)(delta_apply_block(entry, page->live + *entry * DELTA_BLOCK_WORDS) - entry);
    }
}

/* Lists the pages that may differ from the snapshot, each with the version that it should hold. */
static void list_to_restore(versions *self, packed keys) {
    const uint64_t *key = keys.words, *last = keys.words + keys.count;
    version *next = NULL; /* that of `*key`, once it has been looked up */
    self->open.count = 0;
    for (size_t i = 0; i < self->pages.count; i++) {
        versioned_page *each = &self->pages.items[self->by_place.items[i]];
        version *wanted = NULL;
        if (key < last && *key == each->key) {
            wanted = each->version;
        } else if (key < last) {
            if (!next) next = *link_to(self, *key);
            if (!next) abort(); /* the snapshot was not kept */
            if (next->place == each->page->place) wanted = next;
        }
        if (wanted) {
            key++;
            next = NULL;
        }
        if (wanted != each->version) pages_touch(each->page->live, 1);
        if (visit(self, each)) LIST_PUSH(&self->open, (visited){each, wanted});
    }
}

void versions_restore(versions *self, packed keys) {
    collect(self);
    list_to_restore(self, keys);
    for (size_t i = 0; i < self->open.count; i++) {
        if (i + 1 < self->open.count) {
            visited next = self->open.items[i + 1];
            bool differs = next.wanted != next.page->version;
            prefetch_page(next.page, differs);
            if (differs && next.wanted) prefetch(next.wanted->words, next.wanted->count);
        }
        versioned_page *each = self->open.items[i].page;
        version *wanted = self->open.items[i].wanted;
        if (wanted != each->version) {
            set_version(self, each, wanted);
            write_version(each);
        } else if (hash_page(each->page, each->page->live) != each->content) {
            write_version(each);
        }
        close_if_still(each);
    }
    pages_settle();
}
