/* An array that a process shares with its children, and that takes address space only as it grows.
 *
 * Each process has its own copy of the struct, and maps as much as it needs. The memory is no
 * file, so no limit on descriptors or on the size of files applies to it. */
#pragma once

#include <stddef.h>

typedef struct shared_array {
    void *bytes;
    size_t mapped, most;
} shared_array;

/* Zeroed. It can grow to `most` bytes, or where address space is short, to half of what is free. */
shared_array shared_array_open(size_t most);

/* Maps at least `size` bytes, or calls memory_exhausted. Returns `bytes`, which may have moved. */
void *shared_array_reach(shared_array *array, size_t size);

/* Leaves it out of the children that this process forks from now on. */
void shared_array_keep_from_children(const shared_array *array);

void shared_array_close(shared_array *array);
