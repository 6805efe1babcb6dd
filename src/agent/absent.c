/* In place of the agent, in a build with AddressSanitizer. It only counts the heap, and
 * catches first writes to a large declared state. */
#include <signal.h>

#include "agent/agent.h"
#include "agent/crash.h"
#include "agent/signals.h"
#include "snapshot/pages.h"

/* gcc ships no header for these. */
int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *, size_t),
                                              void (*freed)(const volatile void *));
size_t __sanitizer_get_allocated_size(const volatile void *block);

_Thread_local bool agent_inside;
bool (*signals_trapped)(void *context);
unsigned agent_clock_reads;
const bool agent_exists = false;

static heap_use heap;
static struct sigaction sanitizers; /* its handler of SIGSEGV */

static void note_allocated(const volatile void *block, size_t size) {
    (void)block;
    if (!agent_inside) return;
    heap.live += (int64_t)size;
    heap.allocated += size;
}

static void note_freed(const volatile void *block) {
    if (agent_inside) heap.live -= (int64_t)__sanitizer_get_allocated_size(block);
}

/* A real fault comes again on return, and goes to the sanitizer. */
static void on_fault(int number, siginfo_t *fault, void *context) {
    (void)context;
    if (fault->si_code == SEGV_ACCERR && pages_touch(fault->si_addr, 1)) return;
    sigaction(number, &sanitizers, NULL);
    if (fault->si_code <= 0) raise(number);
}

void agent_open(const agent_options *options) {
    (void)options;
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &sanitizers);
    __sanitizer_install_malloc_and_free_hooks(note_allocated, note_freed);
}

heap_use agent_heap(void) {
    return heap;
}

bool agent_traps_calls(void) {
    return false;
}

bool agent_loaded(bool declares_state, double tick_hz) {
    (void)declares_state, (void)tick_hz;
    return false;
}

void agent_started(region_list *state) {
    (void)state;
}

bool agent_can_resume(const void *thread) {
    (void)thread;
    return false;
}

void agent_resume(const void *thread) {
    (void)thread;
}

void agent_run_threads(void) {
}

void agent_before_snapshot(void) {
}

void agent_set_frame_time(double now) {
    (void)now;
}

bool agent_clock_was_read(void) {
    return false;
}

agent_memory agent_memory_at(const void *address, region *extent) {
    (void)address, (void)extent;
    return MEMORY_OTHER;
}
