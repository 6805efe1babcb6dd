#include "search/core/counters.h"

#include "search/core/timers.h"

/* Tuning. The games of `test_hidden_counters` hold it in place. */
enum {
    MIXED_ONE_IN = 3, /* a number that moves both ways in more than this share of runs is noise */
    LEAST_VALUES = 4,
    MANY_DIGITS = 14, /* bits of 32 */
    MOST_IDLE_CHANGES = 2
};

static const uint32_t sign_bit = 0x80000000;

/* A float from about 1e-4 to 4e9, or the upper half of any double that a game would hold. */
static bool looks_real(uint32_t half) {
    uint32_t exponent = half >> 24 & 0x7F;
    return exponent >= 0x38 && exponent < 0x50;
}

/* A double that is not round, as opposed to a float beside another number. */
static bool has_digits(uint64_t word) {
    return looks_real((uint32_t)(word >> 32)) && !looks_real((uint32_t)word) &&
           __builtin_popcount((uint32_t)word) >= MANY_DIGITS;
}

/* Addresses differ from run to run, and a search must not. */
static bool looks_like_address(uint64_t word) {
    uint64_t upper = word >> 32;
    return upper >= 0x5500 && upper <= 0xFFFF;
}

/* What a list of changes has in place of an address that the system chose; see snapshot/image.c. */
static const uint64_t masked_address = (uint64_t)1 << 46;

static bool is_masked_address(uint64_t word) {
    return word >> 12 == masked_address >> 12;
}

/* The game's heap is always in one place. Its allocator moves such pointers around all the time. */
static bool points_into_heap(uint64_t word) {
    return word >> 32 == GAME_HEAP_ADDRESS >> 32 && word % 8 == 0 && (uint32_t)word > UINT16_MAX;
}

static uint32_t field_in(state_field part, uint64_t word) {
    return (uint32_t)(word >> part.shift & (((uint64_t)1 << part.bits) - 1));
}

static uint64_t field_key(state_field part) {
    return hash_add(part.word, (uint64_t)part.shift << 8 | part.bits);
}

/* Integers may wrap around. A change of the top bit alone is a rise, as in a set of bits. */
static int64_t field_rise(state_field part, uint32_t from, uint32_t to) {
    if (part.real) {
        int64_t first = from & ~sign_bit, second = to & ~sign_bit;
        return (to & sign_bit ? -second : second) - (from & sign_bit ? -first : first);
    }
    if (!part.bits) return (int64_t)to - from;
    int64_t range = (int64_t)1 << part.bits, rise = (to - from) & (range - 1);
    return rise > range / 2 ? rise - range : rise;
}

/* `flipped` is the word's change in the target's present state. False for an address. */
static bool start_of(counters *known, struct target *target, uint32_t word, uint64_t flipped,
                     uint64_t *start) {
    bool added;
    uint32_t *number = table_put(&known->start_numbers, hash_add(0, word), &added);
    if (added) {
        uint64_t now = target_read_word(target, word);
        *number = (uint32_t)known->starts.count;
        LIST_PUSH(&known->starts,
                  looks_like_address(now) && now != flipped ? masked_address : now ^ flipped);
    }
    *start = known->starts.items[*number];
    return !is_masked_address(*start) && !is_masked_address(*start ^ flipped);
}

bool counters_is_pointer(counters *known, struct target *target, const state_changes *state,
                         uint32_t word) {
    uint64_t flipped = state_flipped(state, word), start;
    return !start_of(known, target, word, flipped, &start) || points_into_heap(start ^ flipped) ||
           (points_into_heap(start) && start == flipped);
}

bool counters_has_digits(counters *known, struct target *target, const state_changes *state,
                         uint32_t word) {
    uint64_t flipped = state_flipped(state, word), start;
    return __builtin_popcount((uint32_t)flipped) >= MANY_DIGITS &&
           start_of(known, target, word, flipped, &start) && has_digits(start ^ flipped);
}

static void note_move(counters *known, state_field part, uint64_t was, uint64_t now, bool idling) {
    int64_t rise = field_rise(part, field_in(part, was), field_in(part, now));
    if (!rise) return;
    bool added;
    uint32_t *number = table_put(&known->trend_numbers, field_key(part), &added);
    if (added) {
        *number = (uint32_t)known->trends.count;
        LIST_PUSH(&known->trends, (trend){.field = part});
    }
    trend *seen = &known->trends.items[*number];
    seen->idle_changes += idling;
    if (idling) return;
    int way = rise > 0 ? 1 : -1;
    if (seen->last_run != known->run) {
        seen->last_run = known->run;
        seen->runs++;
        seen->way = way;
    } else if (seen->way == -way) {
        seen->mixed_runs++;
        seen->way = 0;
    }
    seen->step = seen->rises + seen->falls == 0 || seen->step == rise ? rise : 0;
    ++*(way > 0 ? &seen->rises : &seen->falls);
    seen->values |= (uint64_t)1 << hash_add(0, field_in(part, now)) % 64;
    seen->times = hash_add(seen->times, known->tick);
}

void counters_watch(counters *known, struct target *target, const state_changes *state,
                    const state_changes *changed, bool idling) {
    known->tick++;
    for (size_t i = 0; i < changed->count; i++) {
        uint32_t word = changed->items[i].word;
        uint64_t flipped = state_flipped(state, word), start;
        if (!start_of(known, target, word, flipped, &start)) continue;
        uint64_t now = start ^ flipped, was = now ^ changed->items[i].flipped;
        /* Those digits look like a float now and then, so they are put down as restless. */
        if (has_digits(now)) note_move(known, (state_field){word, 0, 32, true}, was, now, true);
        for (uint8_t half = 0; half < 64; half += 32) {
            if (looks_real((uint32_t)(now >> half)) || looks_real((uint32_t)(was >> half))) {
                note_move(known, (state_field){word, half, 32, true}, was, now, idling);
                continue;
            }
            for (uint8_t shift = half; shift < half + 32; shift += 8)
                note_move(known, (state_field){word, shift, 8, false}, was, now, idling);
        }
    }
}

void counters_forget_watching(counters *known) {
    LIST_FREE(&known->trends);
    table_free(&known->trend_numbers);
    table_free(&known->times);
}

static const trend *trend_of(const counters *known, state_field part) {
    const uint32_t *number = table_find(&known->trend_numbers, field_key(part));
    return number ? &known->trends.items[*number] : NULL;
}

static bool is_noise(const trend *seen) {
    return seen &&
           (seen->idle_changes > MOST_IDLE_CHANGES || seen->mixed_runs * MIXED_ONE_IN > seen->runs);
}

bool trend_is_counter(const trend *seen) {
    return !is_noise(seen) && __builtin_popcountll(seen->values) >= LEAST_VALUES;
}

/* The widest integer around a byte that has no noise in it. */
static state_field widened(const counters *known, state_field part) {
    for (uint8_t bits = 16; bits <= 32; bits *= 2) {
        uint8_t first = (uint8_t)(part.shift / bits * bits);
        for (uint8_t shift = first; shift < first + bits; shift += 8)
            if (is_noise(trend_of(known, (state_field){part.word, shift, 8, false}))) return part;
        part = (state_field){part.word, first, bits, false};
    }
    return part;
}

void counters_add(counters *known, counter added) {
    for (uint32_t i = 0; i < known->count; i++)
        if (field_key(known->found[i].field) == field_key(added.field) &&
            known->found[i].way == added.way)
            return;
    added.status = COUNTER_ENDED;

    if (known->count < MOST_COUNTERS) known->found[known->count++] = added;
}

void counters_add_opposite(counters *known, const counter *which) {
    if (which->field.bits)
        counters_add(known,
                     (counter){which->field, which->start, -which->way, .local = which->local});
}

void counters_nominate(counters *known, struct target *target, const state_changes *state,
                       uint32_t word, unsigned byte, int way, bool local) {
    uint64_t flipped = state_flipped(state, word), start;
    if (!start_of(known, target, word, flipped, &start) || points_into_heap(start ^ flipped) ||
        points_into_heap(start))
        return;
    state_field part = {word, (uint8_t)(byte / 4 * 32), 32, true};
    if (!trend_of(known, part) && !looks_real(field_in(part, start ^ flipped)))
        part = (state_field){word, (uint8_t)(byte * 8), 8, false};
    const trend *seen = trend_of(known, part);
    if (is_noise(seen)) return;
    if (seen && trend_is_counter(seen)) {
        bool added;
        uint32_t *first = table_put(&known->times, seen->times, &added);
        uint32_t number = (uint32_t)(seen - known->trends.items);
        if (added) *first = number;
        if (*first != number) return;
    }
    if (!part.real) part = widened(known, part);
    if (!way)
        way = field_rise(part, field_in(part, start), field_in(part, start ^ flipped)) > 0 ? 1 : -1;
    counters_add(known, (counter){.field = part, .start = start, .way = way, .local = local});
}

uint32_t counter_value(const counter *which, const pose *at, const state_changes *state) {
    if (!which->field.bits) return at->flags;
    return field_in(which->field, which->start ^ state_flipped(state, which->field.word));
}

bool counter_is_untouched(const counter *which, uint32_t value) {
    return value == field_in(which->field, which->start);
}

int64_t counter_gain(const counter *which, uint32_t from, uint32_t to) {
    return which->way * field_rise(which->field, from, to);
}

bool counter_is_running_out(const counter *which, uint32_t value) {
    return which->way < 0 && field_rise(which->field, 0, value) > 0;
}

void counter_set_record(counter *which, struct stepper *stepper, uint32_t value,
                        const checkpoint *holder) {
    checkpoint shared = checkpoint_share(holder);
    stepper_release(stepper, &which->holder);
    which->holder = shared;
    which->record = value;
}

void counters_read(counters *known, struct stepper *stepper, const state_changes *state) {
    checkpoint here = {0};
    known->target = stepper->target;
    for (uint32_t i = 0; i < known->count; i++) {
        counter *one = &known->found[i];
        if (one->status != COUNTER_DUE && one->status != COUNTER_ENDED) continue;
        uint32_t value = counter_value(one, &stepper->now, state);
        if (counter_gain(one, field_in(one->field, one->start), value) < 0)
            counters_add_opposite(known, one);
        if (counter_is_untouched(one, value) ||
            (one->holder.state && counter_gain(one, one->record, value) <= 0))
            continue;
        if (!here.state) here = stepper_save(stepper);
        counter_set_record(one, stepper, value, &here);

        one->status = COUNTER_DUE;
    }
    stepper_release(stepper, &here);
}

void counters_free(counters *known) {
    for (uint32_t i = 0; i < known->count; i++)
        if (known->found[i].holder.state)
            store_release(known->target, known->found[i].holder.state);
    counters_forget_watching(known);
    LIST_FREE(&known->starts);
    table_free(&known->start_numbers);
}
