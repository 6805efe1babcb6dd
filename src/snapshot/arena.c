/* One free list for each size class, and fresh memory from the top. Blocks are never joined, which
 * wastes a little and touches few pages, and it is the pages touched that a snapshot pays for. */
#include "snapshot/arena.h"

#include <string.h>
#include <sys/mman.h>

#include "base/random.h"

enum { GRAIN = 16, FINE_CLASSES = 32, CLASSES = FINE_CLASSES + 4 * 24, SHUFFLED_BATCH = 8 };
enum { IN_USE = 0xB10C, FREE = 0xDEAD, INSET = 0x1257 };

static const uintptr_t wanted_address = (uintptr_t)1 << 36;
static const size_t arena_bytes = (size_t)4 << 30;

/* Just before each block. An aligned block is an inset within a larger one. */
typedef struct header {
    uint16_t mark, class;
    uint32_t inset;
} header;

typedef struct arena_head {
    size_t top;
    int64_t live;
    rng random;
    void *free_lists[CLASSES];
    bool carved[CLASSES];
} arena_head;

static arena_head *arena;
static arena_options changed;
static uint64_t allocated; /* a figure, and not state */

void arena_open(const arena_options *options) {
    uintptr_t address = wanted_address + (options->moved ? 3 * arena_bytes + 0x5A7000 : 0);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a hint, which the system may pass over. */
    arena = mmap((void *)address, arena_bytes, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena == MAP_FAILED) memory_exhausted();
    changed = *options;
    arena->top = (sizeof *arena / GRAIN + 2) * GRAIN - sizeof(header);
}

/* With the header. Steps of GRAIN at first, and then four to each doubling. */
static size_t class_bytes(unsigned class) {
    if (class < FINE_CLASSES) return (size_t)(class + 1) * GRAIN;
    unsigned step = class - FINE_CLASSES;
    return (size_t)(FINE_CLASSES * GRAIN / 4) * (5 + step % 4) << step / 4;
}

static unsigned class_for(size_t size) {
    size_t last = size + sizeof(header) - 1;
    if (last < FINE_CLASSES * GRAIN) return (unsigned)(last / GRAIN);
    unsigned doublings = 63 - (unsigned)__builtin_clzll(last / (FINE_CLASSES * GRAIN));
    return FINE_CLASSES + 4 * doublings +
           (unsigned)((last >> doublings) / (FINE_CLASSES * GRAIN / 4) - 4);
}

static header *header_of(const void *block) {
    return (header *)block - 1;
}

static void *carve(unsigned class) {
    if (class_bytes(class) > arena_bytes - arena->top) return NULL;
    header *made = (header *)((char *)arena + arena->top);
    arena->top += class_bytes(class);
    *made = (header){FREE, (uint16_t) class, 0};
    return made + 1;
}

static void push_free(void *block) {
    void **list = &arena->free_lists[header_of(block)->class];
    header_of(block)->mark = FREE;
    *(void **)block = *list;
    *list = block;
}

/* The first batch of a size comes out backward, so that any two neighbours swap. */
static void carve_shuffled(unsigned class) {
    void *blocks[SHUFFLED_BATCH];
    uint32_t count = 0;
    while (count < (class < 2 * FINE_CLASSES ? SHUFFLED_BATCH : 1) &&
           (blocks[count] = carve(class)))
        count++;
    for (; count; count--) {
        uint32_t chosen = arena->carved[class] ? rng_below(&arena->random, count) : 0;
        push_free(blocks[chosen]);
        memmove(blocks + chosen, blocks + chosen + 1, (count - 1 - chosen) * sizeof *blocks);
    }
    arena->carved[class] = true;
}

/* `*fresh` says whether the block has never been written, and so is still zero. */
static void *take(size_t size, bool *fresh) {
    if (size > arena_bytes / 2) return NULL;
    unsigned class = class_for(size);
    if (changed.moved && !arena->free_lists[class]) carve_shuffled(class);
    void *block = arena->free_lists[class];
    *fresh = !block;
    if (block) {
        if (!arena_holds(block) || header_of(block)->mark != FREE)
            changed.damaged("wrote to memory after freeing it, or past the end of a block");
        arena->free_lists[class] = *(void **)block;
    } else if (!(block = carve(class))) {
        return NULL;
    }
    header_of(block)->mark = IN_USE;
    arena->live += (int64_t)class_bytes(class);
    allocated += size;
    return block;
}

static void *take_aligned(size_t size, size_t alignment, bool *fresh) {
    if (alignment <= GRAIN) return take(size, fresh);
    char *outer =
        size < arena_bytes && alignment < arena_bytes ? take(size + alignment, fresh) : NULL;
    if (!outer) return NULL;
    size_t inset = alignment - (uintptr_t)outer % alignment;
    *header_of(outer + inset) = (header){INSET, 0, (uint32_t)inset};
    return outer + inset;
}

void *arena_allocate(size_t size, size_t alignment) {
    bool fresh;
    void *block = take_aligned(size, alignment, &fresh);
    /* Even a used block is filled, so that its content never depends on where it lies. */
    if (block && (changed.junk || !fresh)) memset(block, changed.junk ? 0xA5 : 0, size);
    return block;
}

void *arena_allocate_zeroed(size_t size, size_t alignment) {
    bool fresh;
    void *block = take_aligned(size, alignment, &fresh);
    if (block && !fresh) memset(block, 0, size);
    return block;
}

static size_t inset_of(const void *block) {
    return header_of(block)->mark == INSET ? header_of(block)->inset : 0;
}

void arena_free(void *block) {
    block = (char *)block - inset_of(block);
    if (header_of(block)->mark != IN_USE || header_of(block)->class >= CLASSES)
        changed.damaged(header_of(block)->mark == FREE
                            ? "freed a block twice"
                            : "freed something that is not a whole block");
    arena->live -= (int64_t)class_bytes(header_of(block)->class);
    push_free(block);
}

void arena_unmap(void *address, size_t size) {
    if (header_of(address)->mark == INSET && size > arena_block_size(address) / 2)
        arena_free(address);
}

bool arena_holds(const void *address) {
    return arena && (uintptr_t)address - (uintptr_t)arena < arena_bytes;
}

size_t arena_block_size(const void *block) {
    size_t inset = inset_of(block);
    return class_bytes(header_of((const char *)block - inset)->class) - sizeof(header) - inset;
}

region arena_region(void) {
    return (region){(char *)arena, arena_bytes, true};
}

heap_use arena_use(void) {
    return (heap_use){arena->live, allocated};
}
