#include "host/image.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Up to this size, a plain copy is both faster and about as small as a delta. */
enum { SMALL_WORDS = 32 };

static size_t round_up(size_t size, size_t step) {
    return (size + step - 1) / step * step;
}

void image_open(image *memory, size_t state_size) {
    /* A type's size is a multiple of its alignment, so a state that ends at a page boundary is
     * aligned. The page after it is closed: a game that declares too little crashes at once. */
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = round_up(state_size, 16);
    size_t open = round_up(size, page);
    char *pages = mmap(NULL, open + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages, open, PROT_READ | PROT_WRITE) != 0)
        memory_exhausted();
    *memory = (image){.live = (void *)(pages + open - size), .words = size / sizeof(uint64_t)};
}

void image_set_base(image *memory) {
    memory->base = memory_copy(memory->live, memory->words * sizeof(uint64_t));
}

packed image_pack(image *memory) {
    if (memory->words <= SMALL_WORDS) return (packed){memory->live, memory->words};
    memory->scratch.count = 0;
    LIST_RESERVE(&memory->scratch, 1);
    delta_encode(memory->live, memory->base, memory->words, 0, &memory->scratch);
    return (packed){memory->scratch.items, memory->scratch.count};
}

void image_unpack(image *memory, packed state) {
    bool whole = memory->words <= SMALL_WORDS;
    memcpy(memory->live, whole ? state.words : memory->base, memory->words * sizeof(uint64_t));
    if (whole) return;
    for (const uint64_t *entry = state.words; entry < state.words + state.count;)
        entry = delta_apply_block(entry, memory->live + entry[0] * DELTA_BLOCK_WORDS);
}

void image_changes(image *memory, state_changes *out) {
    out->count = 0;
    for (size_t i = 0; i < memory->words; i++)
        if (memory->live[i] != memory->base[i])
            LIST_PUSH(out, (state_change){(uint32_t)i, memory->live[i] ^ memory->base[i]});
}
