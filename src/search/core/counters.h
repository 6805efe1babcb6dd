/* Counters that a game does not report: coins gathered, hits on a boss, how far a crate has gone.
 *
 * They take too many values to be flags (search/core/flags.h). What gives one away is that it stays
 * put while the player does, and that in a short run of play it moves one way only. Speeds,
 * particles and random generators move both ways. A new extreme of a counter is novelty, which
 * search/strategy/pursuit.h follows. Only that tells a counter from a score, which never ends. */
#pragma once

#include "search/core/stepper.h"

enum { MOST_COUNTERS = 32 };

/* Part of a word of the state. With no bits, it stands for the number of flags that are set. */
typedef struct state_field {
    uint32_t word;
    uint8_t shift, bits;
    bool real; /* a float, or the upper half of a double, which sorts the same way */
} state_field;

typedef enum counter_status {
    COUNTER_DUE,         /* it has a record that is yet to be followed */
    COUNTER_HANDED_OVER, /* it is to be followed from where another has ended */
    COUNTER_PURSUED,     /* that is under way */
    COUNTER_ENDED,       /* it went no further */
    COUNTER_ENDLESS,     /* it went on for so long that it is taken for a score */
    COUNTER_NOISE
} counter_status;

/* One field, in one direction. */
typedef struct counter {
    state_field field;
    uint64_t start; /* its word, at the level's start */
    int way;        /* 1 or -1 */
    bool local;     /* it changes in few places, unlike a count of jumps */
    counter_status status;
    uint32_t record;   /* the farthest value seen, */
    checkpoint holder; /* and a state that has it; empty until there is one */
    bool has_milestone;
    uint32_t milestone; /* to be this far along counts as a flag */
} counter;

/* How a byte or a real has moved while it was watched. */
typedef struct trend {
    state_field field;
    uint32_t last_run, runs, mixed_runs; /* in which it moved; and did so both ways */
    uint32_t rises, falls, idle_changes;
    int64_t step;    /* by which it has moved each time, or 0 if those differ */
    int way;         /* in the last run, or 0 for both */
    uint64_t values; /* a bit for each, by its hash */
    uint64_t times;  /* a hash of the ticks on which it moved */
} trend;

/* Empty when zeroed. */
typedef struct counters {
    counter found[MOST_COUNTERS];
    uint32_t count;

    bool climbing; /* one is being followed and has set several records, so ticks are well spent on
                      it */
    struct target *target;

    LIST(trend) trends;
    table trend_numbers; /* field -> trend */
    table times;         /* those of a trend -> the first such to become a counter */
    LIST(uint64_t) starts;
    table start_numbers; /* word -> its value at the level's start */
    uint32_t run, tick;
} counters;

/* Learning: after each tick, with the state's changes since the level's start and in that tick.
 * Raise `run` after each restore. */
void counters_watch(counters *known, struct target *target, const state_changes *state,
                    const state_changes *changed, bool idling);
void counters_forget_watching(counters *known);

/* Whether a word of the present `state` is an address, or was one and is now NULL. */
bool counters_is_pointer(counters *known, struct target *target, const state_changes *state,
                         uint32_t word);

/* Whether a word of the present `state` is a double whose lower half holds many of its digits. */
bool counters_has_digits(counters *known, struct target *target, const state_changes *state,
                         uint32_t word);

/* Whether a trend is that of a counter. */
bool trend_is_counter(const trend *seen);

/* Takes the number that holds a byte of the present `state` for a counter, unless it is known to
 * be none, or to move in step with another. `way` may be 0, for the way that it has gone. */
void counters_nominate(counters *known, struct target *target, const state_changes *state,
                       uint32_t word, unsigned byte, int way, bool local);

/* Adds a counter as it is, unless that is known or there is no room. */
void counters_add(counters *known, counter added);
void counters_add_opposite(counters *known, const counter *which);

/* Notes any record that the stepper's state sets. Its pose must have its count of flags. */
void counters_read(counters *known, struct stepper *stepper, const state_changes *state);

/* Makes `holder`, which is shared, the state to follow a counter from. */
void counter_set_record(counter *which, struct stepper *stepper, uint32_t value,
                        const checkpoint *holder);

uint32_t counter_value(const counter *which, const pose *at, const state_changes *state);

/* A number may be given its first value after the level's start, as when a boss is spawned. So
 * the value at the start says nothing of how far along it is. */
bool counter_is_untouched(const counter *which, uint32_t value);

/* How far the counter goes its way between two values. Negative if it goes back. */
int64_t counter_gain(const counter *which, uint32_t from, uint32_t to);

/* Whether it falls toward zero, and so has an end in sight. */
bool counter_is_running_out(const counter *which, uint32_t value);

void counters_free(counters *known);
