/* Counters of things collected, found by sampling a state that is too large to watch on every
 * tick as search/core/flags.h and counters.h do.
 *
 * In an engine, one jump changes thousands of bytes that nothing else has touched, and a list of
 * them all costs as much as dozens of ticks. So a few long runs are sampled now and then, for the
 * numbers that rest while the player does, change seldom, and only ever take small steps one way.
 * After that, just those words are read. Their steps add to the rank of `mode`. */
#pragma once

#include "search/core/counters.h"

enum { MOST_SAMPLED_COUNTERS = 3 };

typedef struct sampled_counter {
    state_field field;
    int way;               /* 1 or -1 */
    uint32_t start;        /* its value at the level's start */
    LIST(uint32_t) values; /* that it has been seen to reach */
    size_t most_values;
} sampled_counter;

/* Empty when zeroed. */
typedef struct sampled_counters {
    sampled_counter found[MOST_SAMPLED_COUNTERS];
    uint32_t count;

    LIST(struct history) histories; /* of the halves of words */
    table numbers;                  /* field -> history */
    LIST(bool) explained;           /* by sample: the view or a counter has just shown an event */
    size_t run_began, explained_until; /* samples */
    uint32_t random_samples;
    uint64_t mode; /* at the last one */
    state_changes before, after, changed;
} sampled_counters;

/* What was played since the last sample. */
typedef enum sample_kind {
    SAMPLE_ROUTE,
    SAMPLE_REST,
    SAMPLE_IN_PLACE, /* random inputs, kept to the spot where the level starts */
    SAMPLE_RANDOM    /* random inputs from anywhere, which change any counter of moves */
} sample_kind;

/* Learning: call sampled_counters_begin_run after each restore, and sampled_counters_sample a few
 * times a second. */
void sampled_counters_begin_run(sampled_counters *known, struct stepper *stepper);
void sampled_counters_sample(sampled_counters *known, struct stepper *stepper, sample_kind kind);

/* Takes the best of what has been sampled, and says whether that was anything new. Long runs
 * stir up more that only looks like a count. For those, `strict` takes only a number that counts on
 * from its value at the level's start, and never changed on the spot. */
bool sampled_counters_choose(sampled_counters *known, struct stepper *stepper, bool strict);

/* Brings the pose's `counter_steps` up to date. */
void sampled_counters_read(sampled_counters *known, struct stepper *stepper);

void sampled_counters_free(sampled_counters *known);
