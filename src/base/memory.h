/* Allocation that cannot fail (it ends the process instead), and lists that grow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The exit status of a process that ran out of memory. */
enum { EXIT_OUT_OF_MEMORY = 2 };

/* Says so, and ends the process with that status. */
_Noreturn void memory_exhausted(void);

/* Has memory_exhausted set `*flag` too, since a game may exit with any status. */
void memory_reports_to(volatile bool *flag);

/* `count` zeroed items, for free(). */
__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t size);

/* A copy of `size` bytes, for free(). */
__attribute__((returns_nonnull)) void *memory_copy(const void *bytes, size_t size);

/* Returns `items`, moved if need be, with room for `needed` of them. New room is not zeroed. */
__attribute__((returns_nonnull)) void *memory_grow(void *items, size_t *capacity, size_t needed,
                                                   size_t size);

/* A list is empty when zeroed. Pointers into it die when it grows. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

#define LIST_RESERVE(list, needed)                                                                 \
    ((list)->items = (list)->items && (needed) <= (list)->capacity                                 \
                         ? (list)->items                                                           \
                         : memory_grow((list)->items, &(list)->capacity, (needed),                 \
                                       sizeof(__typeof__(*(list)->items))))

/* Appends a value, which must not be computed from the list itself. */
#define LIST_PUSH(list, ...)                                                                       \
    (LIST_RESERVE(list, (list)->count + 1), (void)((list)->items[(list)->count++] = (__VA_ARGS__)))

#define LIST_LAST(list) ((list)->items[(list)->count - 1])

#define LIST_BYTES(list) ((list)->capacity * sizeof(__typeof__(*(list)->items)))

#define LIST_FREE(list)                                                                            \
    (free((list)->items), (list)->items = NULL, (void)((list)->count = (list)->capacity = 0))
