#include "search/core/flags.h"

/* Tuning. The hidden keys and switches of `test_search_obstacles` hold it in place. */
enum {
    MOST_FLAGS = 250,
    MOST_AT_ONCE = 4, /* numbers given in one reading */
    MOST_SETS = 32,
    MOST_VALUES = 12,      /* a byte that takes more is a number, not a flag */
    COUNTER_VALUES = 3,    /* one that takes this many may be a counter */
    LEAST_COLLECTION = 8,  /* flags; from then on, their count is a counter too */
    MILESTONE_FLAGS = 8,   /* that a counter at its end is worth */
    BUSY_ONE_IN = 250,     /* a byte that changes in this share of ticks is not one either */
    LOCAL_ONE_IN = 25,     /* or in this share, if it changes in few tiles */
    MOST_IDLE_CHANGES = 2, /* one that changes more often while idling is a clock */
    POINTER_BYTE = 4,      /* the one that says whether a pointer is NULL */
    MINOR = 1 << 16, /* marks a flag that tells states apart, but is no news and is not counted */
    IDLE_CHANGE = 1 << 20 /* changes while idling are counted in the high bits */
};

static uint64_t byte_key(uint32_t word, unsigned byte) {
    return hash_add(word, byte);
}

static uint64_t *busy_word(flags *known, uint32_t word) {
    while (known->busy.count <= word) LIST_PUSH(&known->busy, 0);
    return &known->busy.items[word];
}

void flags_begin_run(flags *known, struct stepper *stepper) {
    target_changes(stepper->target, &known->before);
    known->counters.run++;
}

void flags_watch(flags *known, struct stepper *stepper, uint32_t tile_number, bool idling) {
    if (stepper->now.grounded) table_add(&known->ground, hash_add(0, tile_number));
    target_changes(stepper->target, &known->after);
    state_changes_between(&known->before, &known->after, &known->changed);
    counters_watch(&known->counters, stepper->target, &known->after, &known->changed, idling);
    for (size_t i = 0; i < known->changed.count; i++) {
        state_change change = known->changed.items[i];
        busy_word(known, change.word);
        for (unsigned byte = 0; change.flipped; byte++, change.flipped >>= 8) {
            if (!(change.flipped & 0xFF)) continue;
            uint64_t key = byte_key(change.word, byte);
            uint32_t *count = table_put(&known->changes, key, NULL);
            if (*count < UINT32_MAX / 2) *count += idling ? IDLE_CHANGE : 1;
            if (table_add(&known->sightings, hash_add(key, tile_number)))
                ++*table_put(&known->spread, key, NULL);
        }
    }
    state_changes spare = known->before;
    known->before = known->after;
    known->after = spare;
    known->watched += !idling;
}

static bool is_local(const flags *known, uint32_t word, unsigned byte) {
    const uint32_t *spread = table_find(&known->spread, byte_key(word, byte));
    return !spread || *spread <= known->ground.count * (1 + known->restarts) / 2;
}

static bool is_busy(const flags *known, uint32_t word, unsigned byte) {
    const uint32_t *count = table_find(&known->changes, byte_key(word, byte));
    if (!count) return false;
    uint64_t one_in = is_local(known, word, byte) ? LOCAL_ONE_IN : BUSY_ONE_IN;
    return *count / IDLE_CHANGE > MOST_IDLE_CHANGES ||
           *count % IDLE_CHANGE * one_in > known->watched;
}

static void forget_watching(flags *known) {
    table_free(&known->changes);
    table_free(&known->sightings);
    table_free(&known->spread);
    table_free(&known->ground);
}

/* Of numbers that move together only the first is taken. So those with equal steps go first, and
 * then those that never turned back: a count of hits, and not the time of the last, or the random
 * number that each draws. */
static void nominate_trends(flags *known, struct stepper *stepper) {
    target_changes(stepper->target, &known->after);
    for (unsigned pass = 0; pass < 3; pass++) {
        for (size_t i = 0; i < known->counters.trends.count; i++) {
            const trend *seen = &known->counters.trends.items[i];
            unsigned turn = seen->step ? 0 : seen->rises && seen->falls ? 2 : 1;
            if (!trend_is_counter(seen) || turn != pass) continue;
            state_field part = seen->field;
            bool local = true;
            for (unsigned shift = part.shift; shift < part.shift + part.bits; shift += 8)
                local &= is_local(known, part.word, shift / 8);
            counters_nominate(&known->counters, stepper->target, &known->after, part.word,
                              part.shift / 8u, seen->rises >= seen->falls ? 1 : -1, local);
        }
    }
}

void flags_finish_learning(flags *known, struct stepper *stepper) {
    nominate_trends(known, stepper);
    for (uint32_t word = 0; word < known->busy.count; word++)
        for (unsigned byte = 0; byte < 8; byte++)
            if (is_busy(known, word, byte)) known->busy.items[word] |= (uint64_t)0xFF << byte * 8;
    /* A real number is busy as a whole, though its exponent seldom changes. */
    for (size_t i = 0; i < known->counters.trends.count; i++) {
        state_field part = known->counters.trends.items[i].field;
        if (part.real && part.shift && flags_leave_out(known, part))
            known->busy.items[part.word] |= (uint64_t)UINT32_MAX << part.shift;
    }
    forget_watching(known);
    known->in_use = true;
}

void flags_relearn(flags *known) {
    known->in_use = false;
    known->busy.count = known->watched = 0;
    known->restarts++;
    counters_forget_watching(&known->counters);
}

/* One event may change thousands of bytes, as when a script first runs. All but a few of them share
 * a number, and are minor. */
static uint32_t add_flag(flags *known, uint64_t key, bool minor) {
    minor = minor || known->fresh++ >= MOST_AT_ONCE;
    if (known->newest < MOST_FLAGS && (!minor || !known->newest)) known->newest++;
    if (known->newest == LEAST_COLLECTION)
        counters_add(&known->counters, (counter){.way = 1, .local = true});
    return *table_put(&known->numbers, key, NULL) = known->newest | (minor ? MINOR : 0);
}

/* The flag that stands for a counter at its end, or 0 if it is not there. */
static uint32_t milestone_number(flags *known, const counter *which, const pose *at) {
    if (!which->has_milestone ||
        counter_gain(which, which->milestone, counter_value(which, at, &known->after)) < 0)
        return 0;
    uint64_t key = hash_add(~(uint64_t)(which - known->counters.found), which->milestone);
    const uint32_t *number = table_find(&known->numbers, key);
    return number ? *number : add_flag(known, key, false);
}

/* Whether the game's key is the same with a byte put back, and so promises that it opens nothing.
 * It is asked of games that list coins, which would each have the level searched again. A state
 * that is not a plain struct may be unfit to run any code with one byte changed. */
static bool key_ignores(flags *known, struct target *target, uint32_t word, uint64_t flipped) {
    const game_traits *game = target_traits(target);
    if (!game->has_key || !game->has_targets || game->holds_all ||
        counters_is_pointer(&known->counters, target, &known->after, word))
        return false;
    uint64_t identity = target_identity(target), value = target_read_word(target, word);
    target_write_word(target, word, value ^ flipped);
    bool same = target_identity(target) == identity;
    target_write_word(target, word, value);
    return same;
}

/* The number of this flag, or 0 if it turns out to be none. */
static uint32_t number_of(flags *known, struct target *target, uint32_t word, unsigned byte,
                          uint64_t value) {
    uint64_t key = hash_add(byte_key(word, byte), value);
    const uint32_t *number = table_find(&known->numbers, key);
    if (number) return *number;
    if (key_ignores(known, target, word, value << byte * 8))
        return *table_put(&known->numbers, key, NULL) = 0;
    uint32_t values = ++*table_put(&known->values, byte_key(word, byte), NULL);
    if (values >= COUNTER_VALUES)
        counters_nominate(&known->counters, target, &known->after, word, byte, 0, true);
    if (values > MOST_VALUES) {
        *busy_word(known, word) |= (uint64_t)0xFF << byte * 8;
        return 0;
    }
    /* Of a pointer, only whether it is NULL matters much, and only if that seldom changes. */
    bool minor =
        counters_is_pointer(&known->counters, target, &known->after, word) &&
        (byte != POINTER_BYTE || flags_leave_out(known, (state_field){word, 0, 32, false}));
    return add_flag(known, key, minor);
}

static uint32_t number_of_set(flags *known, uint64_t set, uint32_t newest) {
    if (!newest) return 0;
    const uint32_t *number = table_find(&known->sets, set);
    if (number) return *number;
    if (known->sets.count == MOST_SETS) return newest;
    uint32_t next = MOST_FLAGS + 1 + (uint32_t)known->sets.count;
    return *table_put(&known->sets, set, NULL) = next;
}

void flags_read(flags *known, struct stepper *stepper) {
    if (!known->in_use) return;
    target_changes(stepper->target, &known->after);
    uint32_t newest = 0, count = 0;
    uint64_t set = 0;
    known->fresh = 0;
    for (size_t i = 0; i < known->after.count; i++) {
        uint32_t word = known->after.items[i].word;
        uint64_t flipped = known->after.items[i].flipped;
        if (word < known->busy.count) {
            /* A position that is mostly round has last digits that seldom change. */
            uint64_t *busy = &known->busy.items[word];
            if (*busy >> 32 && (uint32_t)(flipped & ~*busy) &&
                counters_has_digits(&known->counters, stepper->target, &known->after, word))
                *busy |= UINT32_MAX;
            flipped &= ~*busy;
        }
        for (unsigned byte = 0; flipped; byte++, flipped >>= 8) {
            uint32_t number =
                flipped & 0xFF ? number_of(known, stepper->target, word, byte, flipped & 0xFF) : 0;
            if (!number) continue;
            set = hash_add(set, (uint64_t)word << 16 | byte << 8 | (flipped & 0xFF));
            if (!(number & MINOR)) count += (uint32_t)__builtin_popcount(flipped & 0xFF);
            if (number % MINOR > newest) newest = number % MINOR;
        }
    }
    for (uint32_t i = 0; i < known->counters.count; i++) {
        uint32_t number = milestone_number(known, &known->counters.found[i], &stepper->now);
        if (!number) continue;
        set = hash_add(set, number);
        count += MILESTONE_FLAGS;
        if (number % MINOR > newest) newest = number % MINOR;
    }
    stepper->now.timers = timers_running(&known->timers, &known->after);
    stepper->now.flag_set = (uint16_t)number_of_set(known, set, newest);
    stepper->now.flags = (uint16_t)(count < UINT16_MAX ? count : UINT16_MAX);
    counters_read(&known->counters, stepper, &known->after);
}

bool flags_leave_out(const flags *known, state_field part) {
    uint64_t bits = (((uint64_t)1 << part.bits) - 1) << part.shift;
    return part.word < known->busy.count && known->busy.items[part.word] & bits;
}

void flags_free(flags *known) {
    LIST_FREE(&known->busy);
    LIST_FREE(&known->before);
    LIST_FREE(&known->after);
    LIST_FREE(&known->changed);
    forget_watching(known);
    table_free(&known->sets);
    table_free(&known->values);
    table_free(&known->numbers);
    table_free(&known->timers.judged);
    counters_free(&known->counters);
}
