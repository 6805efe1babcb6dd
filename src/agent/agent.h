/* What a game's code meets in place of the system, so that a snapshot can hold all that it does and
 * nothing that it does reaches the user's files.
 *
 * The agent works at the two narrow places that everything in the C library goes through. It
 * defines malloc, so all of the game's heap is an arena at a fixed address. And it traps every
 * system call (agent/syscalls.c): files are a layer in memory, and for a game whose snapshots hold
 * everything, time and chance are virtual and threads are coroutines. The C library's own globals
 * are then in the snapshot too, so none of its functions needs to be known here. A system call that
 * cannot be held stops the process with its name, so that it never becomes a wrong verdict.
 *
 * Outside the game's entries, all of this stands aside. The agent is linked into the checker, for
 * modules, and into the libraries that are preloaded into engines (agent/whole.h).
 * AddressSanitizer needs the same places for itself, so a build with it has no agent. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "snapshot/arena.h"

/* Where a game's heap lies, unless it is moved. It is the same in every process. */
#define GAME_HEAP_ADDRESS ((uint64_t)64 << 30)

/* Changes to a game's surroundings that should make no difference to it. */
typedef struct conditions {
    bool moved;    /* its code, state and heap have other addresses, and its blocks another order */
    bool junk;     /* new blocks are full of junk, instead of zeros */
    bool hold_all; /* snapshots hold everything, although it declares a state */
} conditions;

typedef struct agent_options {
    uint64_t seed;
    conditions conditions;
    const uint32_t *ticks; /* since the level's start, which is what the clocks count */
    bool leaves_holes;     /* loading frees much of the heap, which play is not to use again */
    bool windows_paths;    /* letter case does not count in them, and a backslash is a slash */
    bool whole_process;    /* see agent/whole.h; it leaves holes, and `ticks` is not used */

    /* A whole process that has a real window, and no snapshots. Nothing is trapped, and its heap,
     * files and threads are real. Clocks and chance are virtual only in its main thread, and there
     * not for the libraries that drive a display or a sound device, whose waits are real. */
    bool in_window;

    /* Optional: sees what the game writes to stderr. */
    void (*printed)(const char *bytes, size_t size);
} agent_options;

/* Whether this thread is running the game's code, and how often that has read a clock in this
 * entry. The driver sets both. */
extern _Thread_local bool agent_inside;
extern unsigned agent_clock_reads;

extern const bool agent_exists;

/* Before the game is loaded. */
void agent_open(const agent_options *options);

/* Whether this system lets the agent trap system calls. If not, the game has the real files. */
bool agent_traps_calls(void);

/* Once the game is loaded. Returns whether snapshots are to hold everything. If not, its clocks,
 * chance and threads are the real ones from here on. */
bool agent_loaded(bool declares_state, double tick_hz);

/* Once the level has started. Appends the memory that a snapshot must hold besides a declared
 * state. The caller gives that to snapshot/pages.h at once. */
void agent_started(region_list *state);

/* Lets the game's other threads run, up to the present time, until they all wait. */
void agent_run_threads(void);

/* Before a save or a restore. May end the process, with STOP_NEEDS_HOLD_ALL. */
void agent_before_snapshot(void);

/* Moves the clocks to the time of a frame. */
void agent_set_frame_time(double now);

/* Whether the game has read a clock since its start, so that time is part of its state. */
bool agent_clock_was_read(void);

typedef enum agent_memory {
    MEMORY_OTHER,
    MEMORY_HEAP,
    MEMORY_LIBC,  /* the C library's globals */
    MEMORY_SYSTEM /* files and the rest that the system would keep; every snapshot holds them */
} agent_memory;

/* Says what lies at an address. For MEMORY_LIBC, sets `*extent` to all of it. */
agent_memory agent_memory_at(const void *address, region *extent);

heap_use agent_heap(void);
