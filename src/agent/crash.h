/* What a game's process does at the moment that it crashes.
 *
 * It notes the calls on its stack, as places in files, for run/backtrace.h to put names to. The
 * innermost of the game's own is the crash's signature, by which it is known again in any process.
 * A crash that has been reported need not end the process: the driver takes it for the end of that
 * run, and a restore mends whatever it left half done. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CRASH_MOST_FRAMES = 64, CRASH_MOST_KNOWN = 4 };

/* The signatures of the crashes that have been reported. Empty when zeroed. */
typedef struct crash_set {
    uint32_t count;
    uint64_t signatures[CRASH_MOST_KNOWN];
} crash_set;

/* A full set holds every crash, so that a game with very many still gets its verdict. */
static inline bool crash_set_holds(const crash_set *known, uint64_t signature) {
    bool held = known->count >= CRASH_MOST_KNOWN;
    for (uint32_t i = 0; !held && i < known->count; i++) held = known->signatures[i] == signature;
    return held && signature;
}

typedef struct crash_frame {
    uint64_t offset; /* within the instruction, as the file numbers its addresses */
    uint32_t file;   /* where its path begins in `paths` */
} crash_frame;

typedef struct crash_record {
    uint64_t signature; /* 0: nothing was noted */
    bool survivable;
    bool overflowed; /* the stack did */
    uint32_t count;
    crash_frame frames[CRASH_MOST_FRAMES]; /* innermost first, without the checker's */
    char paths[8192];
} crash_record;

/* Until it is called with NULL, a crash that is in the status's `known_crashes` jumps to `landing`
 * instead of ending the process. */
void crash_lands_at(sigjmp_buf *landing);

/* The game is crashing. Returns unless that is survived. `signal_context` is a handler's, or NULL.
 * `words` may be NULL, and stand for the crash if none of the game's code is on the stack. */
void crash_note(void *signal_context, const void *fault_address, const char *words);

/* The same, where the native stack says nothing: that of an interpreter whose script has thrown. */
void crash_note_words(const char *words);

/* As memcpy, but false where that would crash. It makes no system call. */
bool crash_try_copy(void *to, const void *from, size_t size);

/* For a handler of faults, first of all. Does not return if that copy, or reading a damaged stack,
 * caused it. */
void crash_abandon_unwinding(void);

/* The agent's part in surviving. `thread` is the thread pointer of the one that is to go on. */
bool agent_can_resume(const void *thread);
void agent_resume(const void *thread);
