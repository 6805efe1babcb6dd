/* In place of the sandbox, in a build with AddressSanitizer. It can only count the heap. */
#include "host/sandbox/sandbox.h"

/* gcc ships no header for these. */
int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *, size_t),
                                              void (*freed)(const volatile void *));
size_t __sanitizer_get_allocated_size(const volatile void *block);

_Thread_local bool sandbox_inside;
unsigned sandbox_clock_reads;
const bool sandbox_exists = false;

static heap_use heap;

static void note_allocated(const volatile void *block, size_t size) {
    (void)block;
    if (!sandbox_inside) return;
    heap.live += (int64_t)size;
    heap.allocated += size;
}

static void note_freed(const volatile void *block) {
    if (sandbox_inside) heap.live -= (int64_t)__sanitizer_get_allocated_size(block);
}

void sandbox_open(const sandbox_options *options) {
    (void)options;
    __sanitizer_install_malloc_and_free_hooks(note_allocated, note_freed);
}

heap_use sandbox_heap(void) {
    return heap;
}

void sandbox_loaded(bool declares_state, double tick_hz) {
    (void)declares_state, (void)tick_hz;
}

void sandbox_started(region_list *state) {
    (void)state;
}

void sandbox_set_frame_time(double now) {
    (void)now;
}

bool sandbox_clock_was_read(void) {
    return false;
}

region sandbox_chance_region(void) {
    return (region){0};
}

region sandbox_heap_region(void) {
    return (region){0};
}

void sandbox_check_escapes(void) {
}
