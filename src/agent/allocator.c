/* malloc and its kin. A block goes in the arena when the game asks for it. The C library's own
 * blocks (stream buffers, locales, time zones) stay out, because its globals, which point to them,
 * are not restored. The functions that allocate on the game's behalf say so. */
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <wchar.h>

#include "agent/inner.h"
#include "snapshot/arena.h"

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

#define CALLER __builtin_return_address(0)

/* The code of the C library and of the loader. */
static struct { uintptr_t start, size; } system_code[2];

static _Thread_local int on_behalf;

static int note_system_code(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
        bool is_loader = library->dlpi_addr && library->dlpi_addr == getauxval(AT_BASE);
        if (!is_loader && (uintptr_t)&__libc_malloc - start >= segment->p_memsz) continue;
        system_code[is_loader].start = start;
        system_code[is_loader].size = segment->p_memsz;
    }
    return 0;
}

void allocator_open(void) {
    dl_iterate_phdr(note_system_code, NULL);
}

static bool is_for_game(const void *caller) {
    if (!agent_inside) return false;
    return on_behalf || ((uintptr_t)caller - system_code[0].start >= system_code[0].size &&
                         (uintptr_t)caller - system_code[1].start >= system_code[1].size);
}

static void *or_no_memory(void *block) {
    if (!block) errno = ENOMEM;
    return block;
}

static void *allocate(size_t size, size_t alignment, const void *caller) {
    if (is_for_game(caller)) return or_no_memory(arena_allocate(size, alignment));
    return alignment ? __libc_memalign(alignment, size) : __libc_malloc(size);
}

static void release(void *block, const void *caller) {
    if (arena_holds(block)) {
        if (agent_inside) arena_free(block); /* the arena is not for other threads */
    } else if (!(is_for_game(caller) && agent.automatic && agent.phase == PHASE_PLAYING)) {
        __libc_free(block); /* otherwise a snapshot may bring the pointer back */
    }
}

static void *resize(void *block, size_t size, const void *caller) {
    if (!arena_holds(block) && !is_for_game(caller)) return __libc_realloc(block, size);
    size_t had = malloc_usable_size(block);
    if (arena_holds(block) && size <= had && size > had / 4) return block;
    void *moved = NULL;
    if (size || !block) {
        moved = agent_inside ? or_no_memory(arena_allocate(size, 0)) : __libc_malloc(size);
        if (!moved) return NULL;
        if (block) memcpy(moved, block, size < had ? size : had);
    }
    release(block, caller);
    return moved;
}

REPLACES void *malloc(size_t size) {
    return allocate(size, 0, CALLER);
}

REPLACES void free(void *block) {
    release(block, CALLER);
}

REPLACES void *calloc(size_t count, size_t size) {
    if (!is_for_game(CALLER)) return __libc_calloc(count, size);
    size_t total;
    return or_no_memory(
        __builtin_mul_overflow(count, size, &total) ? NULL : arena_allocate_zeroed(total, 0));
}

REPLACES void *realloc(void *block, size_t size) {
    return resize(block, size, CALLER);
}

REPLACES void *reallocarray(void *block, size_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? or_no_memory(NULL)
                                                       : resize(block, total, CALLER);
}

REPLACES void *memalign(size_t alignment, size_t size) {
    return allocate(size, alignment, CALLER);
}

REPLACES void *aligned_alloc(size_t alignment, size_t size) {
    return allocate(size, alignment, CALLER);
}

REPLACES int posix_memalign(void **out, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
    void *block = allocate(size, alignment, CALLER);
    if (block) *out = block;
    return block ? 0 : ENOMEM;
}

REPLACES size_t malloc_usable_size(void *block) {
    if (arena_holds(block)) return arena_block_size(block);
    FIND_REAL(malloc_usable_size);
    return real(block);
}

/* Defines `name` as the C library's, allocating for whoever called it. */
#define ON_BEHALF(type, name, parameters, arguments)                                               \
    REPLACES type name parameters {                                                                \
        FIND_REAL(name);                                                                           \
        bool for_game = is_for_game(CALLER);                                                       \
        on_behalf += for_game;                                                                     \
        __typeof__(real arguments) made = real arguments;                                          \
        on_behalf -= for_game;                                                                     \
        return made;                                                                               \
    }

ON_BEHALF(char *, strdup, (const char *string), (string))
ON_BEHALF(char *, strndup, (const char *string, size_t most), (string, most))
ON_BEHALF(wchar_t *, wcsdup, (const wchar_t *string), (string))
ON_BEHALF(int, vasprintf, (char **out, const char *format, va_list list), (out, format, list))

REPLACES int asprintf(char **out, const char *format, ...) {
    va_list list;
    va_start(list, format);
    int length = vasprintf(out, format, list);
    va_end(list);
    return length;
}

/* What asprintf becomes under _FORTIFY_SOURCE. */
REPLACES __attribute__((format(printf, 3, 4))) int __asprintf_chk(char **out, int flag,
                                                                  const char *format, ...);

int __asprintf_chk(char **out, int flag, const char *format, ...) {
    (void)flag;
    va_list list;
    va_start(list, format);
    int length = vasprintf(out, format, list);
    va_end(list);
    return length;
}
