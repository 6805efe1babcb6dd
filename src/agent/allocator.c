/* malloc and its kin, which the C library's own functions call too. Inside the game's entries a
 * block comes from the game's arena. Outside them it comes from the C library's allocator, until
 * snapshots hold that allocator's globals, and from then on from an arena of our own. */
#include <errno.h>
#include <malloc.h>
#include <string.h>
#include <unistd.h>

#include "agent/inner.h"

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static bool libc_serves(void) {
    return (!agent_inside || agent.options.in_window) && !agent.own.head;
}

/* The arena's own system calls are not the game's. */
static void *from_arena(size_t size, size_t alignment, bool zeroed) {
    bool inside = agent_inside;
    agent_inside = false;
    agent_lock();
    void *block = (zeroed ? arena_allocate_zeroed
                          : arena_allocate)(inside ? &agent.heap : &agent.own, size, alignment);
    agent_unlock();
    agent_inside = inside;
    if (!block) errno = ENOMEM;
    return block;
}

REPLACES void *malloc(size_t size) {
    return libc_serves() ? __libc_malloc(size) : from_arena(size, 0, false);
}

REPLACES void *calloc(size_t count, size_t size) {
    if (libc_serves()) return __libc_calloc(count, size);
    size_t total;
    return from_arena(__builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total, 0, true);
}

/* A block that is freed from the other side just stays: a restore may bring its pointer back. */
REPLACES void free(void *block) {
    if (block == (void *)agent.output) return; /* the checker flushes it, even after fclose */
    bool inside = agent_inside;
    agent_inside = false;
    if (arena_holds(&agent.heap, block)) {
        if (inside) {
            agent_lock();
            arena_free(&agent.heap, block);
            agent_unlock();
        }
    } else if (!agent.own.head) {
        __libc_free(block);
    } else if (!inside && arena_holds(&agent.own, block)) {
        arena_free(&agent.own, block);
    }
    agent_inside = inside;
}

static bool is_in_an_arena(const void *block) {
    return arena_holds(&agent.heap, block) || arena_holds(&agent.own, block);
}

REPLACES size_t malloc_usable_size(void *block) {
    if (is_in_an_arena(block)) return arena_block_size(block);
    FIND_REAL(malloc_usable_size);
    return real(block);
}

REPLACES void *realloc(void *block, size_t size) {
    if (libc_serves() && !is_in_an_arena(block)) return __libc_realloc(block, size);
    size_t had = block ? malloc_usable_size(block) : 0;
    if (arena_holds(agent_inside ? &agent.heap : &agent.own, block) && size <= had &&
        size > had / 4)
        return block;
    void *moved = NULL;
    if (size || !block) {
        if (!(moved = malloc(size))) return NULL;
        if (block) memcpy(moved, block, size < had ? size : had);
    }
    free(block);
    return moved;
}

REPLACES void *memalign(size_t alignment, size_t size) {
    return libc_serves() ? __libc_memalign(alignment, size) : from_arena(size, alignment, false);
}

REPLACES void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

REPLACES int posix_memalign(void **out, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
    void *block = memalign(alignment, size);
    if (block) *out = block;
    return block ? 0 : ENOMEM;
}

REPLACES void *valloc(size_t size) {
    return memalign((size_t)getpagesize(), size);
}

REPLACES void *pvalloc(size_t size) {
    size_t page = (size_t)getpagesize();
    return valloc(size > SIZE_MAX - page ? SIZE_MAX : (size + page - 1) / page * page);
}
