/* In place of the agent, in a build with AddressSanitizer. It can only count the heap. */
#include "agent/agent.h"

/* gcc ships no header for these. */
int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *, size_t),
                                              void (*freed)(const volatile void *));
size_t __sanitizer_get_allocated_size(const volatile void *block);

_Thread_local bool agent_inside;
unsigned agent_clock_reads;
const bool agent_exists = false;

static heap_use heap;

static void note_allocated(const volatile void *block, size_t size) {
    (void)block;
    if (!agent_inside) return;
    heap.live += (int64_t)size;
    heap.allocated += size;
}

static void note_freed(const volatile void *block) {
    if (agent_inside) heap.live -= (int64_t)__sanitizer_get_allocated_size(block);
}

void agent_open(const agent_options *options) {
    (void)options;
    __sanitizer_install_malloc_and_free_hooks(note_allocated, note_freed);
}

heap_use agent_heap(void) {
    return heap;
}

void agent_loaded(bool declares_state, double tick_hz) {
    (void)declares_state, (void)tick_hz;
}

void agent_started(region_list *state) {
    (void)state;
}

void agent_set_frame_time(double now) {
    (void)now;
}

bool agent_clock_was_read(void) {
    return false;
}

region agent_chance_region(void) {
    return (region){0};
}

region agent_heap_region(void) {
    return (region){0};
}

void agent_check_escapes(void) {
}
