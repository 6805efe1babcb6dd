#include "search/core/timers.h"

/* Tuning. The hidden timer of `test_search_obstacles` holds it in place. */
enum { TELLING_TICKS = 3 /* a candidate changes on this many in a row */ };

static const double rest_seconds = 1;       /* allowed for the player to come to rest */
static const double quiet_seconds = 5;      /* without a change, after which a byte has stopped */
static const double briefest_seconds = 0.5; /* one that stops sooner was only motion dying down */

typedef struct candidate {
    timer timer;
    uint32_t last_change; /* a tick of the watch */
} candidate;

typedef LIST(candidate) candidates;

uint64_t state_flipped(const state_changes *state, uint32_t word) {
    size_t low = 0, high = state->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (state->items[middle].word == word) return state->items[middle].flipped;
        if (state->items[middle].word < word) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return 0;
}

static bool idle(struct stepper *stepper, state_changes *state) {
    if (!stepper_step(stepper, stepper->options.masks[0])) return false;
    target_changes(stepper->target, state);
    return true;
}

static bool come_to_rest(struct stepper *stepper) {
    for (uint32_t left = stepper_ticks_in(stepper, rest_seconds); left; left--) {
        if (!stepper_step(stepper, stepper->options.masks[0])) return false;
        if (stepper->now.still) return true;
    }
    return false;
}

static uint64_t byte_bits(unsigned byte) {
    return (uint64_t)0xFF << byte * 8;
}

/* Adds the unjudged bytes of `word` that differ from each of `states` to the next. */
static void add_candidate(const timers *known, const state_changes *states, uint32_t word,
                          candidates *out) {
    uint64_t bits = 0, now = state_flipped(&states[TELLING_TICKS], word);
    for (unsigned byte = 0; byte < 8; byte++) {
        bool changing = true;
        for (size_t i = 0; changing && i < TELLING_TICKS; i++)
            changing = (state_flipped(&states[i], word) ^ state_flipped(&states[i + 1], word)) &
                       byte_bits(byte);
        if (changing && !table_find(&known->judged, hash_add(word, byte))) bits |= byte_bits(byte);
    }
    if (bits)
        LIST_PUSH(out, (candidate){.timer = {.word = word, .bits = bits, .stopped = now & bits}});
}

static void find_candidates(const timers *known, struct stepper *stepper, candidates *out) {
    state_changes states[TELLING_TICKS + 1] = {{0}};
    bool playing = come_to_rest(stepper);
    for (size_t i = 0; playing && i < COUNT_OF(states); i++) playing = idle(stepper, &states[i]);
    for (size_t i = 0; playing && i < states[0].count; i++)
        add_candidate(known, states, states[0].items[i].word, out);
    for (size_t i = 0; i < COUNT_OF(states); i++) LIST_FREE(&states[i]);
}

/* Returns how long it watched: until all were quiet, the run ended or the wait was over. */
static uint32_t watch(struct stepper *stepper, candidates *list, uint32_t quiet) {
    state_changes state = {0};
    uint32_t tick = 0, last_change = 0;
    while (tick < stepper->longest_wait && tick <= last_change + quiet && idle(stepper, &state)) {
        tick++;
        for (size_t i = 0; i < list->count; i++) {
            timer *watched = &list->items[i].timer;
            uint64_t now = state_flipped(&state, watched->word) & watched->bits;
            if (now != watched->stopped) last_change = list->items[i].last_change = tick;
            watched->stopped = now;
        }
    }
    LIST_FREE(&state);
    return tick;
}

bool timers_look(timers *known, struct stepper *stepper) {
    if (known->count == MOST_TIMERS) return false;
    candidates list = {0};
    find_candidates(known, stepper, &list);
    uint32_t quiet = stepper_ticks_in(stepper, quiet_seconds);
    uint32_t briefest = stepper_ticks_in(stepper, briefest_seconds);
    uint32_t watched = list.count ? watch(stepper, &list, quiet) : 0;
    bool added = false;
    for (size_t i = 0; i < list.count; i++) {
        const candidate *one = &list.items[i];
        bool stopped = one->last_change + quiet < watched;
        if (stopped ? one->last_change < briefest : watched < stepper->longest_wait) continue;
        for (unsigned byte = 0; byte < 8; byte++)
            if (one->timer.bits & byte_bits(byte))
                table_add(&known->judged, hash_add(one->timer.word, byte));
        if (!stopped || known->count == MOST_TIMERS) continue;
        known->found[known->count++] = one->timer;
        added = true;
    }
    LIST_FREE(&list);
    return added;
}

uint8_t timers_running(const timers *known, const state_changes *state) {
    unsigned running = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        uint64_t now = state_flipped(state, known->found[i].word) & known->found[i].bits;
        if (now && now != known->found[i].stopped) running |= 1u << i;
    }
    return (uint8_t)running;
}

void timers_follow(const timers *known, struct stepper *stepper) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < known->count; i++) {
        uint64_t word = target_read_word(stepper->target, known->found[i].word);
        hash = hash_add(hash, word & known->found[i].bits);
    }
    pose *now = &stepper->now;
    bool counted = (uint16_t)hash != now->timer_print;
    now->timer_age = counted ? now->timer_age + (now->timer_age < UINT16_MAX) : 0;
    now->timer_print = (uint16_t)hash;
}
