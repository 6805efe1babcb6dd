#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static volatile bool *exhausted_flag;

void memory_reports_to(volatile bool *flag) {
    exhausted_flag = flag;
}

void memory_exhausted(void) {
    if (exhausted_flag) *exhausted_flag = true;
    fputs("foothold: out of memory\n", stderr);
    _exit(EXIT_OUT_OF_MEMORY);
}

static void *or_exit(void *allocated) {
    if (!allocated) memory_exhausted();
    return allocated;
}

void *memory_new(size_t count, size_t size) {
    return or_exit(calloc(count ? count : 1, size ? size : 1));
}

void *memory_copy(const void *bytes, size_t size) {
    void *copy = or_exit(malloc(size ? size : 1));
    if (size) memcpy(copy, bytes, size);
    return copy;
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity) return items;
    size_t larger = *capacity + *capacity / 2 + 8;
    *capacity = larger > needed ? larger : needed;
    return or_exit(reallocarray(items, *capacity, size));
}
