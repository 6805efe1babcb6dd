#include "snapshot/pages.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "snapshot/delta.h"

enum {
    BLOCK_BYTES = DELTA_BLOCK_WORDS * sizeof(uint64_t),
    LEAST_WATCHED = 8192, /* bytes; a smaller region is simply hot */
    BASE_CHUNK = 1 << 20  /* bytes of room for pages' copies, mapped at a time */
};

typedef struct watched {
    region whole; /* at its largest */
    bool *is_hot; /* by page */
    bool is_protected;
} watched;

static LIST(watched) regions;
static hot_pages hot;
static char *next_base, *base_end;
static size_t page_size;

/* Unlike malloc, this is safe in a signal handler. */
static void *map(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) memory_exhausted();
    return memory;
}

static char *page_of(const char *address) {
    return (char *)address - (uintptr_t)address % page_size;
}

static size_t pages_in(region whole) {
    return ((size_t)(whole.start - page_of(whole.start)) + whole.size + page_size - 1) / page_size;
}

static const void *keep_copy(const char *start, size_t size) {
    if ((size_t)(base_end - next_base) < size) {
        next_base = map(BASE_CHUNK);
        base_end = next_base + BASE_CHUNK;
        next_base += page_size / 2; /* a copy is a fifth faster at another place in its page */
    }
    const void *copy = memcpy(next_base, start, size);
    next_base += (size + 63) / 64 * 64;
    return copy;
}

/* Makes the part of `in` that lies in `page` hot. False if it was already, or is not mapped. */
static bool heat(const watched *in, char *page) {
    bool *is_hot = &in->is_hot[(size_t)(page - page_of(in->whole.start)) / page_size];
    if (*is_hot) return false;
    if (in->is_protected && mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) {
        if (msync(page, page_size, MS_ASYNC) != 0) return false;
        memory_exhausted(); /* it is mapped, so the system has run out of mappings */
    }
    char *start = page > in->whole.start ? page : in->whole.start;
    char *end = in->whole.start + in->whole.size;
    size_t size = (size_t)((page + page_size < end ? page + page_size : end) - start);
    size_t block = hot.count * (page_size / BLOCK_BYTES);
    hot.items[hot.count++] = (hot_page){(void *)start, keep_copy(start, size),
                                        (uint32_t)(size / sizeof(uint64_t)), (uint32_t)block};
    *is_hot = true;
    return true;
}

bool pages_touch(const void *address, size_t size) {
    static atomic_flag busy = ATOMIC_FLAG_INIT; /* a game with a declared state may have threads */
    while (atomic_flag_test_and_set(&busy)) continue;
    bool any = false;
    for (size_t i = 0; size && i < regions.count; i++) {
        const watched *in = &regions.items[i];
        char *first = page_of(in->whole.start), *end = first + pages_in(in->whole) * page_size;
        if (!in->is_protected ||
            !region_holds((region){.start = first, .size = (size_t)(end - first)}, address))
            continue;
        if (size < (size_t)(end - (const char *)address)) end = (char *)address + size;
        for (char *page = page_of(address); page < end; page += page_size) any |= heat(in, page);
    }
    atomic_flag_clear(&busy);
    return any;
}

/* The list of hot pages cannot move, so it is mapped at its longest. A hot page takes
 * address space, so a limit on that bounds the list too. */
static size_t most_hot(size_t pages) {
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur / page_size > pages) return pages;
    return space.rlim_cur / page_size;
}

const hot_pages *pages_watch(const region_list *state) {
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    size_t pages = 0;
    for (size_t i = 0; i < state->count; i++) {
        region whole = state->items[i];
        bool is_protected = whole.owns_pages && whole.size >= LEAST_WATCHED;
        if (whole.grows_to) whole.size = whole.grows_to;
        LIST_PUSH(&regions, (watched){whole, NULL, is_protected});
        pages += pages_in(whole);
    }
    hot.items = map(most_hot(pages) * sizeof *hot.items);
    bool *next_flags = map(pages);
    for (size_t i = 0; i < regions.count; i++) {
        watched *in = &regions.items[i];
        in->is_hot = next_flags;
        next_flags += pages_in(in->whole);
        char *first = page_of(in->whole.start);
        size_t present = pages_in(state->items[i]);
        if (in->is_protected && mprotect(first, present * page_size, PROT_READ) != 0)
            memory_exhausted();
        for (size_t page = 0; !in->is_protected && page < present; page++)
            heat(in, first + page * page_size);
    }
    return &hot;
}
