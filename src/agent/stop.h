/* What a game's process tells the process that watches it, through shared memory: which entry of
 * the game is running, and why the process stopped if it did so on purpose. */
#pragma once

#include <stdint.h>

#include "agent/crash.h"
#include "base/error.h"

typedef enum game_call {
    CALL_NONE, /* our own code is running */
    CALL_LOAD,
    CALL_START,
    CALL_TICK,
    CALL_OBSERVE,
    CALL_KEY,
    CALL_FRAME,
    CALL_DRAW,
    CALL_TARGETS
} game_call;

typedef enum stop_reason {
    STOP_NONE,
    STOP_REFUSED,
    STOP_CRASHED,
    STOP_NOT_ENTERED,   /* stands from an engine's exec until the agent is inside it */
    STOP_NEEDS_HOLD_ALL /* it should be run again, under conditions.hold_all */
} stop_reason;

/* The most that the game's heap has grown since the level's start. */
typedef struct heap_peak {
    int64_t bytes;
    uint64_t ticks;    /* that it took to grow so */
    uint64_t rises;    /* the times that it set a new record */
    bool in_snapshots; /* so that each of them holds a copy */
} heap_peak;

/* Whether it has kept growing, and by enough to matter. */
static inline bool heap_peak_is_leak(const heap_peak *peak) {
    enum { LEAST_BYTES = 1 << 20, LEAST_RISES = 4 };
    return peak->bytes >= LEAST_BYTES && peak->rises >= LEAST_RISES && peak->ticks;
}

/* A crashing game may have written anywhere, so a reader trusts none of it. */
typedef struct game_status {
    volatile game_call call;
    volatile uint64_t calls; /* all that were made; it stands still in a hang */
    crash_set known_crashes; /* from the watcher: those to survive */
    crash_record crash;
    stop_reason stop;
    char cause[4000];
    volatile bool out_of_memory;
    heap_peak heap;
    volatile int process; /* if not 0, the game's, which a wrapper script may have started */

    char approximated[2048]; /* lines, from status_approximate */

    /* The real paths whose content, or absence, the game has depended on, each ended by a NUL. */
    uint32_t files_bytes;
    bool files_overflowed;
    char files[256 * 1024];
} game_status;

/* Where the functions below write. Until this is called, that is stderr. */
void stop_reports_to(game_status *status);
game_status *stop_status(void); /* or NULL */

/* Ends the process. The game cannot be checked, and the message says why in a whole clause. */
PRINTF_LIKE(1) _Noreturn void stop_refused(const char *format, ...);

/* Ends the process, or only the run if the crash is known (agent/crash.h). The message goes between
 * "the game" and "in tick". Further lines, such as a stack, follow that. */
PRINTF_LIKE(1) _Noreturn void stop_crashed(const char *format, ...);

/* The same for a script's error, which has no use for the interpreter's own stack. */
PRINTF_LIKE(1) _Noreturn void stop_threw(const char *format, ...);

_Noreturn void stop_for_hold_all(void);

/* Adds an absolute path to `files`. An empty one is passed over, as are those of the system's own
 * /proc, /sys and /dev. */
void status_note_file(const char *path);

/* Says that the game was given an answer that may not be the true one. `what` is a clause on one
 * line. The level's results list it from then on, and no restore takes it back. */
void status_approximate(const char *what);

/* A child of the game cannot reach the status, so it leaves a refusal for its parent to pass on. */
void stop_before_game_forks(void);
void stop_in_games_child(void);
void stop_if_games_child_did(void);
