/* One free list for each size class, and fresh memory from the top. Blocks are never joined, which
 * wastes a little and touches few pages, and it is the pages touched that a snapshot pays for.
 *
 * Objects of one type tend to be written together, but loading puts images and names between them.
 * So a small block may come from a slab, a stretch that only its own class is carved from. */
#include "snapshot/arena.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/random.h"
#include "snapshot/pages.h"

enum { GRAIN = 16, FINE_CLASSES = 32, CLASSES = FINE_CLASSES + 4 * 24, SHUFFLED_BATCH = 8 };
enum { IN_USE = 0xB10C, FREE = 0xDEAD, INSET = 0x1257 };

enum {
    LEAST_GROWTH = 64 * 1024, /* bytes that are mapped at a time; or an eighth of what is there */
    HUGE_PAGE = 2 << 20,
    LARGE_BLOCK = 64 * 1024,
    SLAB_BYTES = 16 * 1024,
    JUNK_BYTE = 0xA5
};

/* Just before each block. An aligned block is an inset within a larger one. */
typedef struct header {
    uint16_t mark, class;
    uint32_t bytes; /* of an inset, how far in it lies; of a block in use, what was asked for */
} header;

/* Offsets in the arena. */
typedef struct slab {
    size_t next, end;
} slab;

typedef struct arena_head {
    size_t top;
    int64_t live;
    rng random;
    void *free_lists[CLASSES];
    bool carved[CLASSES];
    slab slabs[FINE_CLASSES];
} arena_head;

/* Maps memory up to `end`. */
__attribute__((noinline)) static void grow(arena *self, size_t end) {
    if (end <= self->mapped) return;
    /* Snapshots fill such memory fast, and a page fault there may cost a scan (pages_collect). */
    bool in_huge_pages = self->options.not_state;
    size_t step = in_huge_pages ? HUGE_PAGE : LEAST_GROWTH, wanted = end + self->mapped / 8 + step;
    wanted -= wanted % step;
    if (wanted > self->options.most_bytes) wanted = self->options.most_bytes;
    char *start = (char *)self->head + self->mapped;
    int access = PROT_READ | PROT_WRITE | (self->options.executable ? PROT_EXEC : 0);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE |
                (self->options.reserved ? MAP_FIXED : MAP_FIXED_NOREPLACE);
    if (mmap(start, wanted - self->mapped, access, flags, -1, 0) != start)
        memory_exhausted(); /* the system's limit is not the game's fault, so it gets no NULL */
    if (in_huge_pages) madvise(start, wanted - self->mapped, MADV_HUGEPAGE);
    if (self->watched) pages_grow(start, wanted - self->mapped);
    self->mapped = wanted;
}

void arena_open(arena *self, const arena_options *options) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address is the point. */
    *self = (arena){.options = *options, .head = (arena_head *)options->address};
    grow(self, sizeof(arena_head));
    self->head->top = (sizeof(arena_head) / GRAIN + 2) * GRAIN - sizeof(header);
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

/* Returns the offset of fresh memory. */
static size_t raise_top(arena *self, size_t size) {
    if (size > self->options.most_bytes - self->head->top) memory_exhausted();
    size_t start = self->head->top, end = start + size;
    /* A restore does not unmap, so this asks whether it may have to grow, not whether it must. */
    if (end / LEAST_GROWTH != start / LEAST_GROWTH) {
        grow(self, end);
        if (self->watched) pages_wipe_stack(PAGES_STACK_BYTES);
    }
    self->head->top = end;
    return start;
}

static size_t cut_from(arena *self, slab *from, size_t size) {
    if (from->end - from->next < size) {
        from->next = raise_top(self, SLAB_BYTES);
        from->end = from->next + SLAB_BYTES;
    }
    from->next += size;
    return from->next - size;
}

static void *carve(arena *self, unsigned class) {
    size_t offset = self->options.in_slabs && class < FINE_CLASSES
                        ? cut_from(self, &self->head->slabs[class], class_bytes(class))
                        : raise_top(self, class_bytes(class));
    header *made = (header *)((char *)self->head + offset);
    *made = (header){FREE, (uint16_t) class, 0};
    return made + 1;
}

static void push_free(arena *self, void *block) {
    void **list = &self->head->free_lists[header_of(block)->class];
    header_of(block)->mark = FREE;
    *(void **)block = *list;
    *list = block;
}

/* The first batch of a size comes out backward, so that any two neighbours swap. */
static void carve_shuffled(arena *self, unsigned class) {
    void *blocks[SHUFFLED_BATCH];
    uint32_t count = 0;
    while (count < (class < 2 * FINE_CLASSES ? SHUFFLED_BATCH : 1))
        blocks[count++] = carve(self, class);
    for (; count; count--) {
        uint32_t chosen = self->head->carved[class] ? rng_below(&self->head->random, count) : 0;
        push_free(self, blocks[chosen]);
        memmove(blocks + chosen, blocks + chosen + 1, (count - 1 - chosen) * sizeof *blocks);
    }
    self->head->carved[class] = true;
}

/* `*fresh` says whether the block has never been written, and so is still zero. */
static void *take(arena *self, size_t size, bool *fresh) {
    if (size > self->options.most_bytes / 2 || size > class_bytes(CLASSES - 2)) return NULL;
    unsigned class = class_for(size);
    if (self->options.shuffled && size < LARGE_BLOCK && !self->head->free_lists[class])
        carve_shuffled(self, class);
    void *block = self->head->free_lists[class];
    *fresh = !block;
    if (block) {
        if (!arena_holds(self, block) || header_of(block)->mark != FREE)
            self->options.damaged("wrote to memory after freeing it, or past the end of a block");
        self->head->free_lists[class] = *(void **)block;
    } else {
        block = carve(self, class);
    }
    header_of(block)->mark = IN_USE;
    header_of(block)->bytes = (uint32_t)size;
    self->head->live += header_of(block)->bytes + (int64_t)sizeof(header);
    self->allocated += size;
    return block;
}

static void *take_aligned(arena *self, size_t size, size_t alignment, bool *fresh) {
    if (alignment <= GRAIN) return take(self, size, fresh);
    char *outer = size < self->options.most_bytes && alignment < self->options.most_bytes
                      ? take(self, size + alignment, fresh)
                      : NULL;
    if (!outer) return NULL;
    size_t inset = alignment - (uintptr_t)outer % alignment;
    *header_of(outer + inset) = (header){INSET, 0, (uint32_t)inset};
    return outer + inset;
}

void arena_clear(void *address, size_t size) {
    enum { STEP = 4096 };
    static const char zeros[STEP];
    if (size < LARGE_BLOCK) {
        memset(address, 0, size);
        return;
    }
    for (char *next = address, *end = next + size; next < end; next += STEP) {
        size_t part = end - next < STEP ? (size_t)(end - next) : STEP;
        if (memcmp(next, zeros, part) != 0) memset(next, 0, part);
    }
}

void *arena_allocate(arena *self, size_t size, size_t alignment) {
    bool fresh;
    void *block = take_aligned(self, size, alignment, &fresh);
    /* Even a used block is filled, so that its content never depends on where it lies. */
    if (block && self->options.junk) {
        memset(block, JUNK_BYTE, size);
    } else if (block && !fresh && !self->options.not_state) {
        arena_clear(block, size);
    }
    return block;
}

void *arena_allocate_zeroed(arena *self, size_t size, size_t alignment) {
    bool fresh;
    void *block = take_aligned(self, size, alignment, &fresh);
    if (block && !fresh) arena_clear(block, size);
    return block;
}

static size_t inset_of(const void *block) {
    return header_of(block)->mark == INSET ? header_of(block)->bytes : 0;
}

void arena_free(arena *self, void *block) {
    block = (char *)block - inset_of(block);
    if (header_of(block)->mark != IN_USE || header_of(block)->class >= CLASSES)
        self->options.damaged(header_of(block)->mark == FREE
                                  ? "freed a block twice"
                                  : "freed something that is not a whole block");
    size_t bytes = class_bytes(header_of(block)->class);
    self->head->live -= header_of(block)->bytes + (int64_t)sizeof(header);
    header_of(block)->bytes = 0;
    if (self->options.not_state && bytes > 4 * (size_t)LARGE_BLOCK) {
        size_t page = (size_t)getpagesize();
        madvise((char *)block + 2 * page - (uintptr_t)block % page, bytes - 4 * page,
                MADV_DONTNEED);
    }
    push_free(self, block);
}

void arena_unmap(arena *self, void *address, size_t size) {
    if (header_of(address)->mark == INSET && size > arena_block_size(address) / 2)
        arena_free(self, address);
}

size_t arena_block_size(const void *block) {
    size_t inset = inset_of(block);
    return class_bytes(header_of((const char *)block - inset)->class) - sizeof(header) - inset;
}

void arena_abandon_holes(arena *self) {
    for (unsigned class = 0; class < FINE_CLASSES; class ++) self->head->free_lists[class] = NULL;
}

region arena_watch(arena *self) {
    self->watched = true;
    return (region){(char *)self->head, self->mapped, true, self->options.most_bytes,
                    self->options.executable};
}

heap_use arena_use(const arena *self) {
    return (heap_use){self->head->live, self->allocated};
}
