#include "search/facts.h"

enum {
    MOST_FACTS = 250,
    MOST_VALUES = 12,     /* a byte that takes more is a number, not a fact */
    BUSY_ONE_IN = 250,    /* a byte that changes in this share of ticks is not one either */
    IDLE_CHANGE = 1 << 20 /* changes while idling are counted in the high bits */
};

static uint64_t byte_key(uint32_t word, unsigned byte) {
    return hash_add(word, byte);
}

static uint64_t *busy_word(facts *known, uint32_t word) {
    while (known->busy.count <= word) LIST_PUSH(&known->busy, 0);
    return &known->busy.items[word];
}

static void count_changes(facts *known, uint32_t word, uint64_t flipped, bool idling) {
    busy_word(known, word);
    for (unsigned byte = 0; flipped; byte++, flipped >>= 8) {
        if (!(flipped & 0xFF)) continue;
        uint32_t *count = table_put(&known->changes, byte_key(word, byte), NULL);
        if (*count < UINT32_MAX / 2) *count += idling ? IDLE_CHANGE : 1;
    }
}

void facts_begin_run(facts *known, walker *walk) {
    host_changes(walk->host, &known->before);
}

void facts_watch(facts *known, walker *walk, bool idling) {
    host_changes(walk->host, &known->after);
    state_changes old = known->before, new = known->after;
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        uint32_t old_word = i < old.count ? old.items[i].word : UINT32_MAX;
        uint32_t new_word = j < new.count ? new.items[j].word : UINT32_MAX;
        uint32_t word = old_word < new_word ? old_word : new_word;
        uint64_t flipped = old_word == word ? old.items[i++].flipped : 0;
        flipped ^= new_word == word ? new.items[j++].flipped : 0;
        if (flipped) count_changes(known, word, flipped, idling);
    }
    known->before = new;
    known->after = old;
    known->watched += !idling;
}

static bool is_busy(const facts *known, uint32_t word, unsigned byte) {
    const uint32_t *count = table_find(&known->changes, byte_key(word, byte));
    return count && (*count / IDLE_CHANGE > 2 ||
                     (uint64_t)(*count % IDLE_CHANGE) * BUSY_ONE_IN > known->watched);
}

void facts_finish_learning(facts *known) {
    for (uint32_t word = 0; word < known->busy.count; word++)
        for (unsigned byte = 0; byte < 8; byte++)
            if (is_busy(known, word, byte)) known->busy.items[word] |= (uint64_t)0xFF << byte * 8;
    table_free(&known->changes);
    known->in_use = true;
}

/* The number of this fact, or 0 if it turns out to be none. */
static uint32_t number_of(facts *known, uint32_t word, unsigned byte, uint64_t value) {
    uint64_t key = hash_add(byte_key(word, byte), value);
    const uint32_t *number = table_find(&known->numbers, key);
    if (number) return *number;
    if (++*table_put(&known->values, byte_key(word, byte), NULL) > MOST_VALUES) {
        *busy_word(known, word) |= (uint64_t)0xFF << byte * 8;
        return 0;
    }
    uint32_t next =
        known->numbers.count < MOST_FACTS ? (uint32_t)known->numbers.count + 1 : MOST_FACTS;
    return *table_put(&known->numbers, key, NULL) = next;
}

void facts_read(facts *known, walker *walk) {
    if (!known->in_use) return;
    host_changes(walk->host, &known->after);
    uint32_t newest = 0, count = 0;
    for (size_t i = 0; i < known->after.count; i++) {
        uint32_t word = known->after.items[i].word;
        uint64_t flipped = known->after.items[i].flipped;
        if (word < known->busy.count) flipped &= ~known->busy.items[word];
        for (unsigned byte = 0; flipped; byte++, flipped >>= 8) {
            uint32_t number = flipped & 0xFF ? number_of(known, word, byte, flipped & 0xFF) : 0;
            if (number) count += (uint32_t)__builtin_popcount(flipped & 0xFF);
            if (number > newest) newest = number;
        }
    }
    walk->now.timers = timers_running(&known->timers, &known->after);
    walk->now.layer = (uint16_t)newest;
    walk->now.facts = (uint16_t)(count < UINT16_MAX ? count : UINT16_MAX);
}

void facts_free(facts *known) {
    LIST_FREE(&known->busy);
    LIST_FREE(&known->before);
    LIST_FREE(&known->after);
    table_free(&known->changes);
    table_free(&known->values);
    table_free(&known->numbers);
    timers_free(&known->timers);
}
