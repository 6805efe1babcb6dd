#include "snapshot/image.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "snapshot/userfault.h"

/* Up to this size, a plain copy is both faster and about as small as a delta. */
enum { SMALL_WORDS = 32 };

/* Bytes. A module has few regions, and a smaller one is cheaper to compare than to watch. */
enum { LEAST_WATCHED = 8192 };

static size_t round_up(size_t size, size_t step) {
    return (size + step - 1) / step * step;
}

region image_allocate(size_t state_size) {
    /* A type's size is a multiple of its alignment, so a state that ends at a page boundary is
     * aligned. The page after it is closed: a game that declares too little crashes at once. */
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = round_up(state_size, 16);
    size_t open = round_up(size, page);
    char *pages = mmap(NULL, open + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages, open, PROT_READ | PROT_WRITE) != 0)
        memory_exhausted();
    return (region){.start = pages + open - size, .size = size, .owns_pages = true};
}

static bool open_shared(image *memory, const region_list *state, page_tracking how,
                        struct error *error) {
    int games_errno = errno; /* it is state, and must not show which calls the system refused */
    bool by_userfaultfd = how != TRACK_BY_MPROTECT && userfault_open();
    if (how == TRACK_BY_USERFAULTFD && !by_userfaultfd)
        return FAIL(error, TRACKING_VARIABLE " asks for userfaultfd, which this system forbids or "
                                             "lacks (it needs Linux 6.7); unset it");
    how = by_userfaultfd ? TRACK_BY_USERFAULTFD : TRACK_BY_MPROTECT;
    errno = games_errno;
    memory->shares_pages = true;
    memory->hot = pages_watch(state, how, 0);
    versions_open(&memory->versions, memory->hot, how);
    for (size_t i = 0; i < state->count; i++) memory->fixed_bytes += 2 * state->items[i].size;
    errno = games_errno;
    return true;
}

bool image_open(image *memory, const region_list *state, image_options options,
                struct error *error) {
    *memory = (image){.stack = getauxval(AT_RANDOM),
                      .mapped = {0, getauxval(AT_PHDR), (uintptr_t)sbrk(0)}};
    LIST_RESERVE(&memory->scratch, 1);
    if (options.shares_pages) {
        if (!open_shared(memory, state, options.tracking, error)) return false;
    } else {
        memory->hot = pages_watch(state, TRACK_BY_MPROTECT, LEAST_WATCHED);
        size_t first_size = state->items[0].size;
        memory->small = first_size <= SMALL_WORDS * sizeof(uint64_t) &&
                        memory->hot->items[0].words * sizeof(uint64_t) == first_size;
    }
    memory->mapped[0] = (uintptr_t)memory->hot->items;
    return true;
}

static packed pack_shared(image *memory) {
    versions_update(&memory->versions);
    const versions *all = &memory->versions;
    for (size_t i = 0; i < all->by_place.count; i++) {
        uint64_t key = all->pages.items[all->by_place.items[i]].key;
        if (key) LIST_PUSH(&memory->scratch, key);
    }
    return (packed){memory->scratch.items, memory->scratch.count};
}

packed image_pack(image *memory) {
    const hot_page *page = memory->hot->items, *end = page + memory->hot->count;
    memory->scratch.count = 0;
    if (memory->small) {
        if (page + 1 == end) return (packed){page->live, page->words};
        LIST_RESERVE(&memory->scratch, SMALL_WORDS);
        memcpy(memory->scratch.items, page->live, page->words * sizeof(uint64_t));
        memory->scratch.count = page++->words;
    }
    if (memory->shares_pages) return pack_shared(memory);
    for (; page < end; page++)
        delta_encode(page->live, page->base, page->words, page->first_block, &memory->scratch);
    return (packed){memory->scratch.items, memory->scratch.count};
}

void image_unpack(image *memory, packed state) {
    if (memory->shares_pages) {
        versions_restore(&memory->versions, state);
        return;
    }
    const hot_page *page = memory->hot->items, *end = page + memory->hot->count;
    const uint64_t *entry = state.words, *last = state.words + state.count;
    if (memory->small) {
        memcpy(page->live, entry, page->words * sizeof(uint64_t));
        entry += page++->words;
    }
    for (; page < end; page++) {
        memcpy(page->live, page->base, page->words * sizeof(uint64_t));
        while (entry < last && (entry[0] - page->first_block) * DELTA_BLOCK_WORDS < page->words)
            entry = delta_apply_block(entry, page->live + (entry[0] - page->first_block) *
                                                              DELTA_BLOCK_WORDS);
    }
}

void image_keep(image *memory, packed state) {
    versions_keep(&memory->versions, state);
}

void image_release(image *memory, packed state) {
    versions_release(&memory->versions, state);
}

size_t image_bytes(const image *memory) {
    return memory->fixed_bytes + memory->versions.bytes;
}

/* Where the system put the libraries, the program, its break and its stack differs from run to run,
 * and a search must not. Of a pointer into one, only the place within its page is kept; the stack
 * moves by less than a page too. Low addresses are not told from numbers, and stay as they are. */
static inline uint64_t steady(const image *memory, uint64_t word) {
    const uint64_t reach = (uint64_t)1 << 36, stack_reach = 64 << 20, mark = (uint64_t)1 << 46;
    if (word < 4 * reach || word >> 48) return word;
    /* Two small integers side by side are far likelier than an address that looks like them. */
    if ((uint32_t)word <= UINT16_MAX) return word;
    if (word - memory->stack + stack_reach < 2 * stack_reach)
        return mark | ((word - memory->stack) & 0xFFF);
    for (size_t i = 0; i < COUNT_OF(memory->mapped); i++)
        if (word - memory->mapped[i] + reach < 2 * reach) return mark | (word & 0xFFF);
    return word;
}

static inline void add_change(const image *memory, size_t word, uint64_t now, uint64_t base,
                              state_changes *out) {
    uint64_t flipped = steady(memory, now) ^ steady(memory, base);
    if (flipped) LIST_PUSH(out, (state_change){(uint32_t)word, flipped});
}

static size_t page_words(void) {
    return (size_t)getpagesize() / sizeof(uint64_t);
}

static void list_shared_changes(image *memory, state_changes *out) {
    versions *all = &memory->versions;
    versions_update(all);
    for (size_t i = 0; i < all->by_place.count; i++) {
        versioned_page *each = &all->pages.items[all->by_place.items[i]];
        if (!each->version || each->is_numbered) continue;
        each->is_numbered = true;
        LIST_PUSH(&memory->numbered, all->by_place.items[i]);
    }
    for (size_t number = 0; number < memory->numbered.count; number++) {
        const versioned_page *each = &all->pages.items[memory->numbered.items[number]];
        packed delta = versions_delta(each);
        size_t first_word = number * page_words();
        for (size_t at = 0; at < delta.count;) {
            size_t block = delta.words[at++] * DELTA_BLOCK_WORDS;
            for (uint64_t bitmap = delta.words[at++]; bitmap; bitmap &= bitmap - 1) {
                size_t word = block + (size_t)__builtin_ctzll(bitmap);
                add_change(memory, first_word + word, delta.words[at++], each->page->base[word],
                           out);
            }
        }
    }
}

void image_changes(image *memory, state_changes *out) {
    out->count = 0;
    if (memory->shares_pages) {
        list_shared_changes(memory, out);
        return;
    }
    for (size_t number = 0; number < memory->hot->count; number++) {
        const hot_page *page = &memory->hot->items[number];
        for (uint32_t at = 0; at < page->words; at += DELTA_BLOCK_WORDS) {
            uint32_t end =
                at + DELTA_BLOCK_WORDS < page->words ? at + DELTA_BLOCK_WORDS : page->words;
            if (memcmp(page->live + at, page->base + at, (end - at) * sizeof(uint64_t)) == 0)
                continue;
            for (uint32_t i = at; i < end; i++)
                if (page->live[i] != page->base[i])
                    add_change(memory, page->first_block * DELTA_BLOCK_WORDS + i, page->live[i],
                               page->base[i], out);
        }
    }
}

void *image_word_address(const image *memory, uint32_t word) {
    size_t number = word / page_words();
    if (memory->shares_pages) number = memory->numbered.items[number];
    return memory->hot->items[number].live + word % page_words();
}

void image_forget_numbers(image *memory) {
    memory->numbered.count = 0;
    for (size_t i = 0; i < memory->versions.pages.count; i++)
        memory->versions.pages.items[i].is_numbered = false;
}
