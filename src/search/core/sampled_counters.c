#include "search/core/sampled_counters.h"

#include "search/core/timers.h"

/* Tuning. `test_search_collecting` holds it in place. */
enum {
    LEAST_VALUES = 3,  /* besides the first */
    BUSY_ONE_IN = 3,   /* a number that changes in this share of the samples counts moves */
    MOST_AT_ONCE = 6,  /* of the unit that it counts in, between two samples */
    WIDEST_STEP = 256, /* of an integer, such as a score or the address of a boxed number */
    AFTERMATH = 6,     /* samples, in which an event's sounds and animations end */
    MOST_IN_PLACE = 1, /* in which it may change, since a coin may hang over the spot */
    /* It is followed for this many times the values that were sampled, and so many more. */
    VALUES_FACTOR = 4,
    MORE_VALUES = 48
};

/* A change between two samples, as the bits that differ from the level's start. */
typedef struct change {
    uint32_t sample, was, now;
} change;

struct history {
    state_field field;
    LIST(change) changes;
    uint32_t random_samples, in_place_samples; /* in which it changed */
    bool ruled_out;
};

void sampled_counters_begin_run(sampled_counters *known, struct stepper *stepper) {
    target_changes(stepper->target, &known->before);
    known->run_began = known->explained.count;
    known->mode = stepper->now.mode;
}

static void note_change(sampled_counters *known, state_field part, change seen, sample_kind kind) {
    bool added;
    uint32_t *number = table_put(&known->numbers, hash_add(part.word, part.shift), &added);
    if (added) {
        *number = (uint32_t)known->histories.count;
        LIST_PUSH(&known->histories, (struct history){.field = part});
    }
    struct history *past = &known->histories.items[*number];
    past->in_place_samples += kind == SAMPLE_IN_PLACE;
    past->ruled_out |= kind == SAMPLE_REST || past->in_place_samples > MOST_IN_PLACE;
    past->random_samples += kind == SAMPLE_RANDOM;
    for (size_t i = past->changes.count; i-- && past->changes.items[i].sample >= known->run_began;)
        past->ruled_out |= past->changes.items[i].was == seen.now;
    if (past->ruled_out) {
        LIST_FREE(&past->changes);
    } else if (kind == SAMPLE_ROUTE) {
        LIST_PUSH(&past->changes, seen);
    }
}

static void explain(sampled_counters *known, size_t sample) {
    for (size_t i = sample; i <= sample + AFTERMATH && i < known->explained.count; i++)
        known->explained.items[i] = true;
}

void sampled_counters_sample(sampled_counters *known, struct stepper *stepper, sample_kind kind) {
    known->random_samples += kind == SAMPLE_RANDOM;
    uint32_t sample = (uint32_t)known->explained.count;
    if (stepper->now.mode != known->mode) known->explained_until = sample + AFTERMATH + 1;
    LIST_PUSH(&known->explained, sample < known->explained_until);
    known->mode = stepper->now.mode;
    target_changes(stepper->target, &known->after);
    state_changes_between(&known->before, &known->after, &known->changed);
    for (size_t i = 0; i < known->changed.count; i++) {
        uint32_t word = known->changed.items[i].word;
        uint64_t now = state_flipped(&known->after, word);
        uint64_t was = now ^ known->changed.items[i].flipped;
        for (uint8_t shift = 0; shift < 64; shift += 32) {
            change seen = {sample, (uint32_t)(was >> shift), (uint32_t)(now >> shift)};
            if (seen.was != seen.now)
                note_change(known, (state_field){word, shift, 32, false}, seen, kind);
        }
    }
    state_changes spare = known->before;
    known->before = known->after;
    known->after = spare;
}

static uint32_t read_field(struct target *target, state_field part) {
    return (uint32_t)(target_read_word(target, part.word) >> part.shift);
}

/* The most changes that followed on from one another. A reused word of a heap takes many values
 * too, but another in each run. */
static uint32_t longest_chain(const struct history *past) {
    table lengths = {0}; /* value -> of the longest chain that ends in it */
    uint32_t longest = 0;
    for (size_t i = 0; i < past->changes.count; i++) {
        uint32_t length = 1 + *table_put(&lengths, hash_add(0, past->changes.items[i].was), NULL);
        uint32_t *known = table_put(&lengths, hash_add(0, past->changes.items[i].now), NULL);
        if (length > *known) *known = length;
        if (length > longest) longest = length;
    }
    table_free(&lengths);
    return longest;
}

/* How many values it took, if most of its changes are not known events already; or else 0. */
static size_t novelty_of(const sampled_counters *known, const struct history *past) {
    if (past->changes.count < LEAST_VALUES || 2 * past->random_samples > known->random_samples ||
        past->changes.count * BUSY_ONE_IN > known->explained.count ||
        longest_chain(past) < LEAST_VALUES)
        return 0;
    table values = {0};
    size_t unexplained = 0;
    for (size_t i = 0; i < past->changes.count; i++) {
        table_add(&values, hash_add(0, past->changes.items[i].now));
        unexplained += !known->explained.items[past->changes.items[i].sample];
    }
    size_t count = values.count;
    table_free(&values);
    return count >= LEAST_VALUES && 2 * unexplained > past->changes.count ? count : 0;
}

/* The upper half of a double that holds a whole number, as a script's count may be; or else -1. */
static int64_t whole_double(uint32_t upper) {
    enum { FRACTION_BITS = 20, EXPONENT_OF_ONE = 1023 };
    uint32_t one = 1u << FRACTION_BITS, power = (upper >> FRACTION_BITS) - EXPONENT_OF_ONE;
    if (power > FRACTION_BITS) return upper ? -1 : 0;
    uint32_t digits = one | (upper & (one - 1)), unit = one >> power;
    return digits % unit ? -1 : (int64_t)(digits / unit);
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static int64_t rise_of(state_field part, uint32_t was, uint32_t now) {
    bool whole = part.shift && whole_double(was) >= 0 && whole_double(now) >= 0;
    return whole ? whole_double(now) - whole_double(was) : (int64_t)now - was;
}

/* The way that it counts, or 0 if its steps are not those of a count. */
static int way_of(const struct history *past, uint32_t start, bool strict) {
    int64_t least = INT64_MAX, most = 0, unit = 0;
    int way = 0;
    for (size_t i = 0; i < past->changes.count; i++) {
        change seen = past->changes.items[i];
        int64_t rise = rise_of(past->field, start ^ seen.was, start ^ seen.now);
        if (!way) way = rise > 0 ? 1 : -1;
        if (rise * way < least) least = rise * way;
        if (rise * way > most) most = rise * way;
        unit = common_divisor(unit, rise * way);
    }
    int64_t lead = way * rise_of(past->field, start, start ^ past->changes.items[0].was);
    if (strict && (past->in_place_samples || lead < 0 || lead > MORE_VALUES * unit)) return 0;
    int64_t at_once = past->in_place_samples ? 1 : MOST_AT_ONCE; /* it is suspect already */
    return least > 0 && least <= WIDEST_STEP && most <= at_once * unit ? way : 0;
}

bool sampled_counters_choose(sampled_counters *known, struct stepper *stepper, bool strict) {
    uint32_t had = known->count;
    target_changes(stepper->target, &known->after);
    while (known->count < MOST_SAMPLED_COUNTERS) {
        struct history *best = NULL;
        sampled_counter chosen = {0};
        size_t most = 0;
        for (size_t i = 0; i < known->histories.count; i++) {
            struct history *past = &known->histories.items[i];
            size_t novelty = novelty_of(known, past);
            if (novelty <= most) continue;
            uint64_t flipped = state_flipped(&known->after, past->field.word) >> past->field.shift;
            uint32_t start = read_field(stepper->target, past->field) ^ (uint32_t)flipped;
            int way = way_of(past, start, strict);
            if (!way) continue;
            best = past, most = novelty;
            chosen = (sampled_counter){past->field, way, start,
                                       .most_values = VALUES_FACTOR * novelty + MORE_VALUES};
        }
        if (!best) break;
        for (size_t i = 0; i < best->changes.count; i++)
            explain(known, best->changes.items[i].sample);
        LIST_FREE(&best->changes);
        best->ruled_out = true;
        known->found[known->count++] = chosen;
    }
    return known->count > had;
}

/* Its place among the values seen so far, so that the size of a step does not matter. */
static uint32_t steps_of(sampled_counter *which, uint32_t value) {
    if (((int64_t)value - which->start) * which->way <= 0) return 0;
    uint32_t steps = 0;
    bool seen = false;
    for (size_t i = 0; i < which->values.count; i++) {
        steps += ((int64_t)value - which->values.items[i]) * which->way >= 0;
        seen |= value == which->values.items[i];
    }
    if (seen || which->values.count == which->most_values) return steps;
    LIST_PUSH(&which->values, value);
    return steps + 1;
}

void sampled_counters_read(sampled_counters *known, struct stepper *stepper) {
    uint32_t steps = 0;
    for (sampled_counter *one = known->found; one < known->found + known->count; one++)
        steps += steps_of(one, read_field(stepper->target, one->field));
    stepper->now.counter_steps = (uint16_t)steps;
}

void sampled_counters_free(sampled_counters *known) {
    for (uint32_t i = 0; i < known->count; i++) LIST_FREE(&known->found[i].values);
    for (size_t i = 0; i < known->histories.count; i++)
        LIST_FREE(&known->histories.items[i].changes);
    LIST_FREE(&known->histories);
    table_free(&known->numbers);
    LIST_FREE(&known->explained);
    LIST_FREE(&known->before);
    LIST_FREE(&known->after);
    LIST_FREE(&known->changed);
}
