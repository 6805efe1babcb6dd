/* What a game's code meets in place of the C library's hidden state.
 *
 * The agent defines malloc, rand, the clocks and some more, so those calls come here from every
 * library in the process. It is linked into the checker, for modules, and is also a library that
 * can be preloaded into another program (agent/preload.c). Outside the game's entries they pass
 * straight on. Inside them the heap is an arena at a fixed address, and for a game with automatic
 * snapshots, time and chance are virtual. All of that is plain memory, which a snapshot can hold.
 * What cannot be held stops the worker with a message, so that it never becomes a wrong verdict.
 *
 * AddressSanitizer needs the same calls for itself, so a build with it has no agent. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "snapshot/arena.h"

/* Changes to a game's surroundings that should make no difference to it. */
typedef struct conditions {
    bool moved;    /* its code, state and heap have other addresses, and its blocks another order */
    bool junk;     /* new blocks are full of junk, instead of zeros */
    bool hold_all; /* it gets automatic snapshots, virtual time and chance, although it has a state
                    */
} conditions;

typedef struct agent_options {
    uint64_t seed;
    conditions conditions;
    const uint32_t *ticks; /* since the level's start, which is what the clocks count */
} agent_options;

/* Whether this thread is running the game's code, and how often that has read a clock in this
 * entry. The target sets both. */
extern _Thread_local bool agent_inside;
extern unsigned agent_clock_reads;

extern const bool agent_exists;

/* Before the game is loaded. */
void agent_open(const agent_options *options);

/* Once it is. If it declares a state, the clocks and chance are the real ones from here on. */
void agent_loaded(bool declares_state, double tick_hz);

/* Once the level has started. Appends the memory that an automatic snapshot must hold. */
void agent_started(region_list *state);

/* Moves the clocks to the time of a frame. */
void agent_set_frame_time(double now);

/* Whether the game has read a clock since its start, so that time is part of its state. */
bool agent_clock_was_read(void);

/* The memory of the virtual generators, and of the heap. Empty in a build with no agent. */
region agent_chance_region(void);
region agent_heap_region(void);

/* Stops the worker if the game now holds something that a snapshot would miss. */
void agent_check_escapes(void);

heap_use agent_heap(void);
