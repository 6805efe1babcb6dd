/* What the parts of the agent share. */
#pragma once

#include <stdlib.h>

#include "agent/agent.h"

/* Marks a definition that takes the place of the C library's, for the whole process. */
#define REPLACES __attribute__((visibility("default")))

/* Declares `real`, the C library's own `function`. */
#define FIND_REAL(function)                                                                        \
    static __typeof__(&(function)) real;                                                           \
    if (!real) agent_find_real(#function, (void *)&real)

void agent_find_real(const char *name, void *pointer);

typedef enum agent_phase { PHASE_CLOSED, PHASE_LOADING, PHASE_STARTING, PHASE_PLAYING } agent_phase;

/* This part is in every automatic snapshot. */
typedef struct virtual_state {
    int64_t busy_until; /* nanoseconds; a sleep or a frame puts the clocks ahead of the ticks */
    double first_frame;
    bool has_frames;
    struct random_data random;
    int32_t random_table[32];
    struct drand48_data rand48;
    uint64_t entropy;
    char *strtok_rest;
} virtual_state;

typedef struct agent_state {
    agent_options options;
    agent_phase phase;
    bool automatic; /* also while loading, when that is not yet known */
    bool clock_was_read;
    bool made_thread;
    double tick_hz;
    virtual_state *saved;
} agent_state;

extern agent_state agent;

static inline bool agent_is_virtual(void) {
    return agent_inside && agent.automatic;
}

/* Ends the worker: the game does `what`, which a snapshot cannot hold. */
_Noreturn void agent_refuse(const char *what, const char *advice);

void allocator_open(void);
void chance_open(uint64_t seed);
void escapes_started(void);
