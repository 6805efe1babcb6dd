#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

#include "host/sandbox/arena.h"
#include "host/sandbox/inner.h"
#include "host/stop.h"

_Thread_local bool sandbox_inside;
unsigned sandbox_clock_reads;
const bool sandbox_exists = true;
sandbox_state sandbox;

void sandbox_find_real(const char *name, void *pointer) {
    bool inside = sandbox_inside;
    sandbox_inside = false;
    void *found = dlsym(RTLD_NEXT, name);
    if (!found) abort();
    memcpy(pointer, (const void *)&found, sizeof found);
    sandbox_inside = inside;
}

void sandbox_refuse(const char *what, const char *advice) {
    stop_refused("the game %s, which a snapshot cannot hold; %s", what, advice);
}

/* Takes the addresses that the system would give out next. */
static void displace_mappings(void) {
    for (int i = 0; i < 64; i++)
        if (mmap(NULL, (size_t)4096 << i % 8, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
            MAP_FAILED)
            return;
}

void sandbox_open(const sandbox_options *options) {
    if (options->conditions.moved) displace_mappings();
    arena_open(options->conditions);
    allocator_open();
    sandbox = (sandbox_state){.options = *options,
                              .phase = PHASE_LOADING,
                              .automatic = true,
                              .tick_hz = 60,
                              .saved = arena_allocate(sizeof(virtual_state), 0)};
    memset(sandbox.saved, 0, sizeof *sandbox.saved);
    chance_open(options->seed);
}

void sandbox_loaded(bool declares_state, double tick_hz) {
    sandbox.automatic = !declares_state || sandbox.options.conditions.hold_all;
    if (declares_state) chance_open(1); /* as the real generator stands */
    sandbox.tick_hz = tick_hz;
    sandbox.phase = PHASE_STARTING;
    sandbox_check_escapes();
}

void sandbox_started(region_list *state) {
    sandbox.phase = PHASE_PLAYING;
    sandbox.clock_was_read = false;
    if (!sandbox.automatic) return;
    escapes_started();
    LIST_PUSH(state, arena_region());
}

bool sandbox_clock_was_read(void) {
    return sandbox.clock_was_read;
}

region sandbox_chance_region(void) {
    return (region){(char *)&sandbox.saved->random,
                    offsetof(virtual_state, strtok_rest) - offsetof(virtual_state, random), false};
}

region sandbox_heap_region(void) {
    return arena_region();
}

heap_use sandbox_heap(void) {
    return arena_use();
}
