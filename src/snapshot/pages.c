#include "snapshot/pages.h"

#include <alloca.h>
#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "snapshot/delta.h"
#include "snapshot/userfault.h"

enum {
    BLOCK_BYTES = DELTA_BLOCK_WORDS * sizeof(uint64_t),
    BASE_CHUNK = 1 << 20,       /* bytes of room for pages' copies, mapped at a time */
    LARGE_BASE_CHUNK = 8 << 20, /* the same when all are copied at once, in huge pages */
    SCANNED_ALONE = 1 << 20     /* bytes; smaller neighbors share one scan */
};

typedef struct watched {
    region whole;      /* at its largest */
    char *first, *end; /* of the pages that are mapped */
    uint32_t first_place;
    bool is_protected;
} watched;

static LIST(watched) regions; /* once watching has begun, the protected ones, by address */
static hot_pages hot;
static page_tracking tracking;
static char *next_base, *base_end;
static size_t page_size;

/* Under userfaultfd a write is seen too late to copy the page, so all are copied at the start. */
static const void **early_copies; /* by place; NULL for a page of zeros */
static const void *zeros;
static long faults_when_settled;

/* Unlike malloc, this is safe in a signal handler. */
static void *map(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) memory_exhausted();
    return memory;
}

static char *page_of(const void *address) {
    return (char *)address - ((uintptr_t)address & (page_size - 1));
}

static size_t pages_in(region whole) {
    return ((size_t)(whole.start - page_of(whole.start)) + whole.size + page_size - 1) / page_size;
}

static uint32_t place_of(const watched *in, const char *page) {
    return in->first_place + (uint32_t)((size_t)(page - in->first) / page_size);
}

static region part_in(const watched *in, char *page) {
    char *start = page > in->whole.start ? page : in->whole.start;
    char *end = in->whole.start + in->whole.size;
    return (region){.start = start,
                    .size = (size_t)((page + page_size < end ? page + page_size : end) - start)};
}

static int read_only(const watched *in) {
    return in->whole.executable ? PROT_READ | PROT_EXEC : PROT_READ;
}

/* The first region that ends after `address`, or the end of the list. */
static watched *region_from(const char *address) {
    size_t low = 0, high = regions.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (regions.items[middle].end <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return regions.items + low;
}

static const void *keep_copy(region part) {
    if ((size_t)(base_end - next_base) < part.size) {
        size_t chunk = tracking == TRACK_BY_USERFAULTFD ? LARGE_BASE_CHUNK : BASE_CHUNK;
        next_base = map(chunk);
        if (chunk == LARGE_BASE_CHUNK) madvise(next_base, chunk, MADV_HUGEPAGE);
        base_end = next_base + chunk;
        next_base += page_size / 2; /* a copy is a fifth faster at another place in its page */
    }
    const void *copy = memcpy(next_base, part.start, part.size);
    next_base += (part.size + 63) / 64 * 64;
    return copy;
}

static void copy_early(char *start, size_t size) {
    const watched *in = region_from(start);
    for (char *page = start; page < start + size; page += page_size) {
        region part = part_in(in, page);
        if (memcmp(part.start, zeros, part.size) != 0)
            early_copies[place_of(in, page)] = keep_copy(part);
    }
}

/* Notes that a page is open or unwatched, and so hot. */
static void heat(const watched *in, char *page, page_state state) {
    uint32_t place = place_of(in, page);
    if (hot.states[place] == PAGE_COLD) {
        region part = part_in(in, page);
        const void *base = early_copies && in->is_protected ? early_copies[place] : keep_copy(part);
        size_t block = hot.count * (page_size / BLOCK_BYTES);
        hot.items[hot.count++] =
            (hot_page){(void *)part.start, base ? base : zeros,
                       (uint32_t)(part.size / sizeof(uint64_t)), (uint32_t)block, place};
    }
    hot.states[place] = (uint8_t)state;
}

/* False if no page in the range was protected. */
static bool open_pages(const char *start, size_t size, page_state state) {
    const char *end = size < UINTPTR_MAX - (uintptr_t)start ? start + size : NULL;
    bool any = false;
    for (const watched *in = region_from(start);
         in < regions.items + regions.count && (!end || in->first < end); in++) {
        char *page = in->first < start ? page_of(start) : in->first;
        for (; page < in->end && (!end || page < end); page += page_size) {
            if (hot.states[place_of(in, page)] >= PAGE_OPEN) continue;
            if (tracking == TRACK_BY_MPROTECT &&
                mprotect(page, page_size, read_only(in) | PROT_WRITE) != 0) {
                if (msync(page, page_size, MS_ASYNC) != 0) continue;
                memory_exhausted(); /* it is mapped, so the system has run out of mappings */
            }
            heat(in, page, state);
            any = true;
        }
    }
    return any;
}

bool pages_touch(const void *address, size_t size) {
    static atomic_flag busy = ATOMIC_FLAG_INIT; /* a game with a declared state may have threads */
    if (!size || !regions.count) return false;
    while (atomic_flag_test_and_set(&busy)) continue;
    bool any = open_pages(address, size, PAGE_OPEN);
    atomic_flag_clear(&busy);
    return any;
}

/* Protects the cold pages of a range, in runs. */
static void protect(const watched *in, char *start, const char *end) {
    for (char *stop = start; start < end; start = stop += page_size) {
        while (stop < end && hot.states[place_of(in, stop)] == PAGE_COLD) stop += page_size;
        if (stop > start && mprotect(start, (size_t)(stop - start), read_only(in)) != 0)
            memory_exhausted();
    }
}

static void begin_watching(const watched *in, char *start, size_t size) {
    if (tracking == TRACK_BY_MPROTECT) {
        protect(in, start, start + size);
    } else if (!userfault_watch(start, size)) {
        open_pages(start, size, PAGE_UNWATCHED);
    }
}

void pages_grow(char *start, size_t size) {
    for (watched *in = regions.items; in && in < regions.items + regions.count; in++) {
        if (!region_holds(in->whole, start)) continue;
        if (in->end != start) abort(); /* it grew before pages_watch, which was not told */
        in->end += size;
        begin_watching(in, start, size);
        return;
    }
}

__attribute__((noinline)) void pages_wipe_stack(size_t size) {
    explicit_bzero(alloca(size), size);
}

static void note_written(char *start, size_t size) {
    open_pages(start, size, PAGE_OPEN);
}

static bool is_large(const watched *in) {
    return in->end - in->first >= SCANNED_ALONE;
}

void pages_settle(void) {
    if (tracking == TRACK_BY_USERFAULTFD) faults_when_settled = userfault_count();
}

/* A scan walks the tables of every page, which takes far longer than a native game's tick. */
void pages_collect(void) {
    if (tracking != TRACK_BY_USERFAULTFD || userfault_count() == faults_when_settled) return;
    for (size_t first = 0, last = 0; first < regions.count; first = ++last) {
        const watched *all = regions.items;
        while (last + 1 < regions.count && !is_large(&all[last]) && !is_large(&all[last + 1]))
            last++;
        userfault_find_written(all[first].first, (size_t)(all[last].end - all[first].first),
                               last > first, note_written);
    }
}

void pages_close(const hot_page *page) {
    if (hot.states[page->place] != PAGE_OPEN) return;
    char *start = page_of(page->live);
    if (tracking == TRACK_BY_USERFAULTFD
            ? userfault_protect(start, page_size)
            : mprotect(start, page_size, read_only(region_from(start))) == 0)
        hot.states[page->place] = PAGE_CLOSED;
}

/* The list of hot pages cannot move, so it is mapped at its longest. A hot page takes
 * address space, so a limit on that bounds the list too. */
static size_t most_hot(size_t pages) {
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur / page_size > pages) return pages;
    return space.rlim_cur / page_size;
}

static int by_address(const void *a, const void *b) {
    const char *first = ((const watched *)a)->first, *second = ((const watched *)b)->first;
    return (first > second) - (first < second);
}

/* The handler of a first write needs this thread's own variables, and the kernel writes to its
 * descriptor. Those of the preloaded libraries lie between the C library's and that descriptor. */
static void leave_thread_unwatched(void) {
    char *library = (char *)&errno, *descriptor = __builtin_thread_pointer();
    char *low = library < descriptor ? library : descriptor;
    char *high = library < descriptor ? descriptor : library;
    open_pages(low, (size_t)(high - low) + page_size, PAGE_UNWATCHED);
}

const hot_pages *pages_watch(const region_list *state, page_tracking how, size_t least_watched) {
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    tracking = how;
    size_t pages = 0;
    for (size_t i = 0; i < state->count; i++) {
        region whole = state->items[i];
        char *first = page_of(whole.start), *end = first + pages_in(whole) * page_size;
        bool is_protected = whole.owns_pages && whole.size >= least_watched;
        if (whole.grows_to) whole.size = whole.grows_to;
        LIST_PUSH(&regions, (watched){whole, first, end, (uint32_t)pages, is_protected});
        pages += pages_in(whole);
    }
    hot.items = map(most_hot(pages) * sizeof *hot.items);
    hot.states = map(pages);

    regions.count = 0;
    for (size_t i = 0; i < state->count; i++) {
        watched in = regions.items[i];
        if (in.is_protected) regions.items[regions.count++] = in;
        for (char *page = in.first; !in.is_protected && page < in.end; page += page_size)
            heat(&in, page, PAGE_UNWATCHED);
    }
    qsort(regions.items, regions.count, sizeof *regions.items, by_address);

    const watched *end = regions.items + regions.count;
    if (tracking == TRACK_BY_USERFAULTFD) {
        early_copies = (const void **)map(pages * sizeof *early_copies);
        zeros = map(page_size);
        /* Only a region that grows is known to be anonymous, and so zero where never touched. */
        for (const watched *in = regions.items; in < end; in++) {
            size_t size = (size_t)(in->end - in->first);
            if (in->whole.grows_to) {
                userfault_find_populated(in->first, size, copy_early);
            } else {
                copy_early(in->first, size);
            }
        }
    }
    leave_thread_unwatched();
    for (const watched *in = regions.items; in < end; in++)
        begin_watching(in, in->first, (size_t)(in->end - in->first));
    return &hot;
}
