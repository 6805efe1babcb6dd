#include <dlfcn.h>
#include <string.h>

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

void sandbox_open(const sandbox_options *options) {
    arena_open(options->scramble);
    allocator_open();
    sandbox = (sandbox_state){.options = *options,
                              .phase = PHASE_LOADING,
                              .automatic = true,
                              .tick_hz = 60,
                              .saved = arena_allocate(sizeof(virtual_state), 0)};
    memset(sandbox.saved, 0, sizeof *sandbox.saved);
    chance_open(options->seed);
}

void sandbox_loaded(bool automatic, double tick_hz) {
    sandbox.automatic = automatic;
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

heap_use sandbox_heap(void) {
    return arena_use();
}
