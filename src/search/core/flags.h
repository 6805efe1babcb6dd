/* Flags that a game does not report in `mode`: a key picked up, a switch thrown, a bridge built.
 *
 * Without them, the state that holds the key would be merged with the one that does not, and a
 * level would look blocked. A flag is a value of a byte of the state that seldom changes, or does
 * so in few tiles. The first sets of flags to be met get a number each, which serves switches that
 * must be set just so. After those, a set is known only by its newest flag, so n coins make n flag
 * sets and not 2^n. Within a flag set, the state with more flags is preferred. */
#pragma once

#include "search/core/counters.h"
#include "search/core/timers.h"

enum { MANY_FLAGS = 24 };

typedef struct flags {
    bool in_use;
    LIST(uint64_t) busy;    /* by word of the state: 0xFF in each byte that changes too often */
    table changes;          /* byte -> times it was seen to change */
    table values;           /* byte -> how many values it has had as a flag */
    table numbers;          /* byte and value -> the flag's number */
    uint32_t newest, fresh; /* the last number given; how many were in this reading */
    table sets;             /* of flags -> its number */
    table sightings;        /* byte and tile, where it was seen to change */
    table spread;           /* byte -> in how many tiles */
    table ground;           /* tiles in which the player was seen to stand */

    uint32_t restarts; /* times that learning has begun again */
    uint64_t watched;  /* ticks */
    timers timers;
    counters counters;
    state_changes before, after, changed;
} flags;

/* Learning: call flags_begin_run after each restore, and flags_watch after each tick of
 * play. A byte that changes in a tick of `idling` is a clock, unless it seldom does. */
void flags_begin_run(flags *known, struct stepper *stepper);
void flags_watch(flags *known, struct stepper *stepper, uint32_t tile_number, bool idling);
void flags_finish_learning(flags *known, struct stepper *stepper);

/* Begins learning again, and this time takes busier bytes for flags. */
void flags_relearn(flags *known);

/* Sets the flag set, the count of flags and the running timers in the stepper's pose, and notes
 * the counters' records. Leaves the state's changes in `after`. */
void flags_read(flags *known, struct stepper *stepper);

/* Whether any byte of a field has turned out to be no flag. */
bool flags_leave_out(const flags *known, state_field part);

/* A count that rises with each new flag, and with each counter that is followed to an end. A search
 * has not stalled while it rises, nor while flags_strategy has a counter to follow. */
static inline uint64_t flags_progress(const flags *known) {
    return known->newest;
}

/* Whether the flags so far outnumber the cells of `ground` to set them in that most must be the
 * noise of a heap, or of particles. Counters are followed to their end regardless. */
static inline bool flags_are_noisy(const flags *known, uint64_t ground) {
    return known->newest > MANY_FLAGS && known->newest > 2 * ground;
}

void flags_free(flags *known);
