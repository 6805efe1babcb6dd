#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "agent/files/files.h"
#include "agent/inner.h"
#include "agent/libraries.h"
#include "agent/signals.h"
#include "agent/stop.h"
#include "agent/threads.h"

/* The arenas lie where the system maps nothing of its own accord. */
#define GB ((size_t)1 << 30)
static const uintptr_t moved_heap_address = 76 * GB + 0x5A7000, system_address = 96 * GB,
                       own_address = 128 * GB;
static const size_t heap_bytes = 4 * GB, system_bytes = 1 * GB, own_bytes = 128 * GB,
                    near_bytes = GB / 8;

_Thread_local bool agent_inside;
unsigned agent_clock_reads;
const bool agent_exists = true;
agent_state agent;

static size_t own_libraries;
static region libc_globals;
static atomic_flag locked = ATOMIC_FLAG_INIT;

static FILE *output_at_start; /* a copy of agent.output's bytes */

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

void agent_lock(void) {
    while (agent.has_real_threads && atomic_flag_test_and_set(&locked)) sched_yield();
}

void agent_unlock(void) {
    if (agent.has_real_threads) atomic_flag_clear(&locked);
}

void *system_allocate(size_t size) {
    return system_allocate_aligned(size, 0);
}

void *system_allocate_aligned(size_t size, size_t alignment) {
    void *block = arena_allocate_zeroed(&agent.system, size, alignment);
    if (!block) agent_refuse("writes more files than memory has room for", "the limit is 1 GB");
    return block;
}

void system_free(void *block) {
    if (block) arena_free(&agent.system, block);
}

/* Takes the addresses that the system would give out next. */
static void displace_mappings(void) {
    for (int i = 0; i < 64; i++)
        if (mmap(NULL, (size_t)4096 << i % 8, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
            MAP_FAILED)
            return;
}

static void report_damage(const char *how) {
    agent.heap_is_damaged = true;
    stop_crashed("%s", how);
}

static void report_own_damage(const char *how) {
    fprintf(stderr, "foothold: the checker %s\n", how);
    abort();
}

/* A fork inherits neither the trap nor a timer. */
static void resume_after_fork(void) {
    if (agent_inside) return; /* the game's own fork, which agent/syscalls.c has seen to */
    trap_arm();
    threads_resume();
}

static void open_own_heap(void) {
    arena_open(&agent.own, &(arena_options){.address = own_address,
                                            .most_bytes = own_bytes,
                                            .not_state = true,
                                            .damaged = report_own_damage});
}

/* The system puts a new mapping next to the libraries. */
static void open_near_heap(void) {
    void *place = mmap(NULL, near_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (place == MAP_FAILED) memory_exhausted();
    arena_open(&agent.near, &(arena_options){.address = (uintptr_t)place,
                                             .most_bytes = near_bytes,
                                             .reserved = true,
                                             .executable = true,
                                             .damaged = report_damage});
}

void agent_open(const agent_options *options) {
    conditions changed = options->conditions;
    if (changed.moved) displace_mappings();
    agent = (agent_state){.options = *options,
                          .phase = PHASE_LOADING,
                          .holds_all = !options->in_window,
                          .tick_hz = 60};
    arena_open(&agent.heap,
               &(arena_options){.address = changed.moved ? moved_heap_address : GAME_HEAP_ADDRESS,
                                .most_bytes = heap_bytes,
                                .in_slabs = options->whole_process,
                                .shuffled = changed.moved,
                                .junk = changed.junk,
                                .executable = options->whole_process,
                                .damaged = report_damage});
    arena_open(&agent.system, &(arena_options){.address = system_address,
                                               .most_bytes = system_bytes,
                                               .damaged = report_damage});
    if (options->whole_process && !options->in_window) open_own_heap();
    own_libraries = libraries_count();
    agent.output = stdout;
    clocks_open();
    chance_open(options->seed);
    threads_open();
    signals_open();
    if (options->in_window) {
        window_open();
        return;
    }
    agent.traps_calls = trap_open();
    files_open();
    if (options->whole_process) {
        open_near_heap();
        whole_open();
    }
    pthread_atfork(NULL, NULL, resume_after_fork);
}

bool agent_traps_calls(void) {
    return agent.traps_calls;
}

bool agent_loaded(bool declares_state, double tick_hz) {
    /* A thread that began while the game loaded is a coroutine, and must stay one. */
    agent.holds_all = !declares_state || agent.options.conditions.hold_all || threads_exist();
    if (declares_state) chance_open(1); /* as the real generators stand */
    agent.tick_hz = tick_hz;
    agent.phase = PHASE_STARTING;
    return agent.holds_all;
}

void agent_started(region_list *state) {
    agent.phase = PHASE_PLAYING;
    agent.clock_was_read = false;
    if (agent.options.leaves_holes || agent.options.whole_process) arena_abandon_holes(&agent.heap);
    if (agent.options.whole_process) {
        LIST_PUSH(state, arena_watch(&agent.heap));
        LIST_PUSH(state, arena_watch(&agent.near));
        whole_add_memory(state);
    } else if (agent.holds_all) {
        open_own_heap();
        libraries_add_globals(own_libraries, state);
        LIST_PUSH(state, arena_watch(&agent.heap));
        libc_globals = libraries_add_libc(state);
        FILE *output = agent.output;
        fflush(output);
        if (!region_holds(libc_globals, output))
            output_at_start = memory_copy(output, malloc_usable_size(output));
    }
    LIST_PUSH(state, arena_watch(&agent.system));
}

void agent_before_snapshot(void) {
    /* A stream's buffer and place are the C library's, so they must be held along with the file. */
    if (!agent.holds_all) {
        if (files_are_kept_open()) stop_for_hold_all();
        return;
    }
    if (files_lead_to_a_child())
        agent_refuse("keeps a pipe to a child process open (fork)", "close it within the tick");

    /* Printing wide characters, or setvbuf, gives stdout a buffer in the game's heap. */
    FILE *output = agent.output;
    if (output_at_start &&
        (output->_mode > 0 || output->_IO_buf_base != output_at_start->_IO_buf_base)) {
        fflush(output);
        memcpy((void *)output, (const void *)output_at_start, malloc_usable_size(output));
    }
}

bool agent_clock_was_read(void) {
    return agent.clock_was_read;
}

agent_memory agent_memory_at(const void *address, region *extent) {
    if (arena_holds(&agent.heap, address)) return MEMORY_HEAP;
    if (arena_holds(&agent.system, address)) return MEMORY_SYSTEM;
    if (!region_holds(libc_globals, address)) return MEMORY_OTHER;
    *extent = libc_globals;
    return MEMORY_LIBC;
}

heap_use agent_heap(void) {
    return arena_use(&agent.heap);
}
