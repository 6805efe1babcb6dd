#include "search/core/visited.h"

#include "base/memory.h"

/* The slot that holds `key`, or the empty one where it belongs. */
static uint64_t *probe(const visited_part *part, uint64_t key) {
    size_t at = (key >> 32) * part->capacity >> 32;
    while (part->keys[at] && part->keys[at] != key) at = at + 1 < part->capacity ? at + 1 : 0;
    return &part->keys[at];
}

static void grow(visited_part *part) {
    visited_part old = *part;
    part->capacity = old.capacity ? old.capacity + old.capacity / 2 : 16;
    part->keys = memory_new(part->capacity, sizeof *part->keys);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.keys[i]) *probe(part, old.keys[i]) = old.keys[i];
    free(old.keys);
}

bool visited_add(visited *set, uint64_t key) {
    if (!key) key = UINT64_MAX; /* zero marks an empty slot */
    visited_part *part = &set->parts[key % VISITED_PARTS];
    if (part->count * 4 >= part->capacity * 3) grow(part);
    uint64_t *slot = probe(part, key);
    if (*slot) return false;
    *slot = key;
    part->count++;
    return true;
}

size_t visited_bytes(const visited *set) {
    size_t slots = 0;
    for (size_t i = 0; i < VISITED_PARTS; i++) slots += set->parts[i].capacity;
    return slots * sizeof(uint64_t);
}

void visited_free(visited *set) {
    for (size_t i = 0; i < VISITED_PARTS; i++) free(set->parts[i].keys);
    *set = (visited){0};
}
