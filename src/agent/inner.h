/* What the parts of the agent share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "agent/agent.h"

/* Marks a definition that takes the place of the C library's, for the whole process. */
#define REPLACES __attribute__((visibility("default")))

/* Declares `real`, the C library's own `function`. */
#define FIND_REAL(function)                                                                        \
    static __typeof__(&(function)) real;                                                           \
    if (!real) agent_find_real(#function, (void *)&real)

void agent_find_real(const char *name, void *pointer);

typedef enum agent_phase { PHASE_CLOSED, PHASE_LOADING, PHASE_STARTING, PHASE_PLAYING } agent_phase;

/* No snapshot holds this. */
typedef struct agent_state {
    agent_options options;
    agent_phase phase;
    bool holds_all; /* also while loading, when that is not yet known */
    bool traps_calls;
    bool clock_was_read;
    bool has_real_threads;
    bool heap_is_damaged;
    double tick_hz;
    FILE *output; /* the game's stdout, which a restore would otherwise make print things twice */

    arena heap;   /* the game's */
    arena system; /* what the system would keep for it: files, threads, clocks, signal handlers */
    arena near;   /* a whole process's mappings that must lie near its libraries: a JIT's code */
    arena own;    /* the checker's heap, once the C library's is part of the game's state */
} agent_state;

extern agent_state agent;

static inline bool agent_is_virtual(void) {
    return agent_inside && agent.holds_all;
}

/* Whether a function that is replaced gives its caller virtual time and chance. */
#define CALLER_IS_VIRTUAL()                                                                        \
    (agent_is_virtual() || (agent_inside && agent.options.in_window &&                             \
                            !window_is_device_code(__builtin_return_address(0))))

/* Zeroed memory in every snapshot. Running out of it stops the process. */
__attribute__((returns_nonnull)) void *system_allocate(size_t size);
__attribute__((returns_nonnull)) void *system_allocate_aligned(size_t size, size_t alignment);
void system_free(void *block); /* NULL is allowed */

/* Guards the arenas and the files against the game's real threads, if it has any. */
void agent_lock(void);
void agent_unlock(void);

/* Ends the process: the game does `what`, which cannot be checked. */
_Noreturn void agent_refuse(const char *what, const char *advice);

/* agent/clocks.c. Times are nanoseconds since the level's start. */

#define NEVER INT64_MAX

void clocks_open(void);
int64_t clocks_now(void);

/* What a clock shows at time 0. */
int64_t clocks_origin(clockid_t which);

/* A reading by the game. */
struct timespec clocks_read(clockid_t which);

/* Moves the clocks on to `time`. */
void clocks_advance(int64_t time);

/* Moves them back, to a time that they have shown. */
void clocks_rewind(int64_t time);

/* Shows an earlier time, to a thread that is catching up with the ticks. NEVER ends that. */
void clocks_hold(int64_t time);

/* The time at which a wait ends. NULL is NEVER. */
int64_t clocks_after(const struct timespec *span);
int64_t clocks_at(clockid_t which, const struct timespec *moment);

/* Moves the clocks to `seconds` after the last frame, unless they are past that. */
void clocks_next_frame(double seconds);

/* agent/whole.c */

void whole_open(void);

/* Appends all of the process's private memory but the arenas and the agent's own. */
void whole_add_memory(region_list *state);

/* Answers sched_getaffinity. */
long whole_list_cores(void *mask, size_t size);

/* agent/window.c, for agent_options.in_window */

void window_open(void);

/* Whether this is in a library that talks to a display, a sound device or the desktop. */
bool window_is_device_code(const void *code);

/* agent/chance.c */

void chance_open(uint64_t seed);
void chance_fill(void *bytes, size_t size);
