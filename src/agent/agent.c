#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

#include "agent/inner.h"
#include "agent/stop.h"
#include "snapshot/arena.h"

_Thread_local bool agent_inside;
unsigned agent_clock_reads;
const bool agent_exists = true;
agent_state agent;

void agent_find_real(const char *name, void *pointer) {
    bool inside = agent_inside;
    agent_inside = false;
    void *found = dlsym(RTLD_NEXT, name);
    if (!found) abort();
    memcpy(pointer, (const void *)&found, sizeof found);
    agent_inside = inside;
}

void agent_refuse(const char *what, const char *advice) {
    stop_refused("the game %s, which a snapshot cannot hold; %s", what, advice);
}

/* Takes the addresses that the system would give out next. */
static void displace_mappings(void) {
    for (int i = 0; i < 64; i++)
        if (mmap(NULL, (size_t)4096 << i % 8, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
            MAP_FAILED)
            return;
}

static void report_damage(const char *how) {
    stop_crashed("%s", how);
}

void agent_open(const agent_options *options) {
    if (options->conditions.moved) displace_mappings();
    arena_open(
        &(arena_options){options->conditions.moved, options->conditions.junk, report_damage});
    allocator_open();
    agent = (agent_state){.options = *options,
                          .phase = PHASE_LOADING,
                          .automatic = true,
                          .tick_hz = 60,
                          .saved = arena_allocate(sizeof(virtual_state), 0)};
    memset(agent.saved, 0, sizeof *agent.saved);
    chance_open(options->seed);
}

void agent_loaded(bool declares_state, double tick_hz) {
    agent.automatic = !declares_state || agent.options.conditions.hold_all;
    if (declares_state) chance_open(1); /* as the real generator stands */
    agent.tick_hz = tick_hz;
    agent.phase = PHASE_STARTING;
    agent_check_escapes();
}

void agent_started(region_list *state) {
    agent.phase = PHASE_PLAYING;
    agent.clock_was_read = false;
    if (!agent.automatic) return;
    escapes_started();
    LIST_PUSH(state, arena_region());
}

bool agent_clock_was_read(void) {
    return agent.clock_was_read;
}

region agent_chance_region(void) {
    return (region){(char *)&agent.saved->random,
                    offsetof(virtual_state, strtok_rest) - offsetof(virtual_state, random), false};
}

region agent_heap_region(void) {
    return arena_region();
}

heap_use agent_heap(void) {
    return arena_use();
}
