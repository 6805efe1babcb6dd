#include "base/shared.h"

#include <sys/mman.h>

#include "base/memory.h"

enum { STEP_BYTES = 64 * 1024 /* whole pages, on any processor */ };

/* Anonymous shared memory keeps the size that it was made with. So it is made at its largest, and
 * all but its beginning is unmapped at once; mremap can bring the rest back. */
shared_array shared_array_open(size_t most) {
    for (size_t steps = most / STEP_BYTES + 1; steps; steps /= 2) {
        size_t size = steps * STEP_BYTES;
        char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (bytes == MAP_FAILED) continue;
        if (steps > 1) munmap(bytes + STEP_BYTES, size - STEP_BYTES);
        return (shared_array){bytes, STEP_BYTES, size};
    }
    memory_exhausted();
}

void *shared_array_reach(shared_array *array, size_t size) {
    if (size <= array->mapped) return array->bytes;
    if (size > array->most) memory_exhausted();
    size_t wanted = (size + size / 2) / STEP_BYTES * STEP_BYTES + STEP_BYTES;
    if (wanted > array->most) wanted = array->most;
    void *moved = mremap(array->bytes, array->mapped, wanted, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED) memory_exhausted();
    array->mapped = wanted;
    return array->bytes = moved;
}

void shared_array_keep_from_children(const shared_array *array) {
    madvise(array->bytes, array->mapped, MADV_DONTFORK);
}

void shared_array_close(shared_array *array) {
    munmap(array->bytes, array->mapped);
    *array = (shared_array){0};
}
