#include "snapshot/pages.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "snapshot/delta.h"

enum {
    BLOCK_BYTES = DELTA_BLOCK_WORDS * sizeof(uint64_t),
    LEAST_WATCHED = 8192 /* bytes; a smaller region is simply hot */
};

typedef struct watched {
    region whole;
    size_t first_block;
} watched;

static LIST(watched) regions;
static hot_pages hot;
static char *next_base; /* room for every page's copy, so that the handler allocates nothing */
static size_t page_size;
static struct sigaction displaced;

static void *reserve(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) memory_exhausted();
    return memory;
}

static char *page_of(char *address) {
    return address - (uintptr_t)address % page_size;
}

/* Adds the part of `in` that lies in `page`. */
static void heat(const watched *in, char *page) {
    char *start = page > in->whole.start ? page : in->whole.start;
    char *end = in->whole.start + in->whole.size;
    size_t size = (size_t)((page + page_size < end ? page + page_size : end) - start);
    size_t block = in->first_block + (size_t)(page - page_of(in->whole.start)) / BLOCK_BYTES;
    size_t at = hot.count++;
    for (; at && hot.items[at - 1].first_block > block; at--) hot.items[at] = hot.items[at - 1];
    hot.items[at] = (hot_page){(void *)start, memcpy(next_base, start, size),
                               (uint32_t)(size / sizeof(uint64_t)), (uint32_t)block};
    next_base += (size + 63) / 64 * 64;
}

static bool is_watched(region candidate) {
    return candidate.owns_pages && candidate.size >= LEAST_WATCHED;
}

static void on_fault(int number, siginfo_t *fault, void *context) {
    (void)context;
    static char *last_page;
    char *page = page_of(fault->si_addr);
    for (size_t i = 0; fault->si_code == SEGV_ACCERR && page != last_page && i < regions.count;
         i++) {
        region in = regions.items[i].whole;
        if (!is_watched(in) || page < page_of(in.start) || page >= in.start + in.size) continue;
        heat(&regions.items[i], page);
        if (mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0) _exit(EXIT_OUT_OF_MEMORY);
        last_page = page;
        return;
    }
    /* A real fault. It comes again on return, and goes where it would have gone. */
    sigaction(number, &displaced, NULL);
    if (fault->si_code <= 0) raise(number);
}

static size_t pages_in(region whole) {
    return ((size_t)(whole.start - page_of(whole.start)) + whole.size + page_size - 1) / page_size;
}

const hot_pages *pages_watch(const region_list *state) {
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    size_t pages = 0;
    bool any_watched = false;
    for (size_t i = 0; i < state->count; i++) {
        LIST_PUSH(&regions, (watched){state->items[i], pages * (page_size / BLOCK_BYTES)});
        pages += pages_in(state->items[i]);
        any_watched |= is_watched(state->items[i]);
    }
    hot.items = reserve(pages * sizeof *hot.items);
    /* A copy is a fifth faster when it does not lie at the same place in its page. */
    next_base = (char *)reserve((pages + 1) * page_size) + page_size / 2;
    if (any_watched)
        sigaction(
            SIGSEGV,
            &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
            &displaced);
    for (size_t i = 0; i < regions.count; i++) {
        region whole = regions.items[i].whole;
        char *first = page_of(whole.start);
        if (is_watched(whole) && mprotect(first, pages_in(whole) * page_size, PROT_READ) == 0)
            continue;
        for (size_t page = 0; page < pages_in(whole); page++)
            heat(&regions.items[i], first + page * page_size);
    }
    return &hot;
}
