#include "snapshot/image.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Up to this size, a plain copy is both faster and about as small as a delta. */
enum { SMALL_WORDS = 32 };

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

void image_open(image *memory, const region_list *state) {
    *memory = (image){.hot = pages_watch(state)};
    size_t first_size = state->items[0].size;
    memory->small = first_size <= SMALL_WORDS * sizeof(uint64_t) &&
                    memory->hot->items[0].words * sizeof(uint64_t) == first_size;
    LIST_RESERVE(&memory->scratch, 1);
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
    for (; page < end; page++)
        delta_encode(page->live, page->base, page->words, page->first_block, &memory->scratch);
    return (packed){memory->scratch.items, memory->scratch.count};
}

void image_unpack(image *memory, packed state) {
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

/* Where the system put a library differs from run to run, and a search must not. Of a pointer into
 * one, only the place within its page is kept. */
static uint64_t steady(uint64_t word, uint64_t library) {
    const uint64_t reach = (uint64_t)1 << 36;
    return word - library + reach < 2 * reach ? (uint64_t)1 << 46 | (word & 0xFFF) : word;
}

void image_changes(const image *memory, state_changes *out) {
    out->count = 0;
    uint64_t library = (uintptr_t)memory->hot->items;
    for (size_t number = 0; number < memory->hot->count; number++) {
        const hot_page *page = &memory->hot->items[number];
        for (uint32_t at = 0; at < page->words; at += DELTA_BLOCK_WORDS) {
            uint32_t end =
                at + DELTA_BLOCK_WORDS < page->words ? at + DELTA_BLOCK_WORDS : page->words;
            if (memcmp(page->live + at, page->base + at, (end - at) * sizeof(uint64_t)) == 0)
                continue;
            for (uint32_t i = at; i < end; i++) {
                if (page->live[i] == page->base[i]) continue;
                uint64_t flipped = steady(page->live[i], library) ^ steady(page->base[i], library);
                if (flipped)
                    LIST_PUSH(out,
                              (state_change){page->first_block * DELTA_BLOCK_WORDS + i, flipped});
            }
        }
    }
}

void *image_word_address(const image *memory, uint32_t word) {
    size_t page_words = (size_t)getpagesize() / sizeof(uint64_t);
    return memory->hot->items[word / page_words].live + word % page_words;
}
