#include "base/table.h"

#include "base/memory.h"

static uint64_t key_of(const table_slot *slot) {
    return (uint64_t)slot->key_high << 32 | slot->key_low;
}

/* Zero marks an empty slot, so that key takes another's place. */
static uint64_t never_zero(uint64_t key) {
    return key ? key : 0x9E3779B97F4A7C15u;
}

/* The slot that holds `key`, or the empty one where it belongs. */
static table_slot *probe(const table *map, uint64_t key) {
    for (size_t at = (key >> 32) * map->capacity >> 32;; at = at + 1 < map->capacity ? at + 1 : 0) {
        uint64_t found = key_of(&map->slots[at]);
        if (found == key || !found) return &map->slots[at];
    }
}

static void grow(table *map) {
    table old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 64;
    map->slots = memory_new(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (key_of(&old.slots[i])) *probe(map, key_of(&old.slots[i])) = old.slots[i];
    free(old.slots);
}

uint32_t *table_find(const table *map, uint64_t key) {
    if (!map->count) return NULL;
    table_slot *slot = probe(map, never_zero(key));
    return key_of(slot) ? &slot->value : NULL;
}

uint32_t *table_put(table *map, uint64_t key, bool *added) {
    if (map->count * 4 >= map->capacity * 3) grow(map);
    key = never_zero(key);
    table_slot *slot = probe(map, key);
    bool empty = !key_of(slot);
    if (empty) *slot = (table_slot){(uint32_t)key, (uint32_t)(key >> 32), 0};
    map->count += empty;
    if (added) *added = empty;
    return &slot->value;
}

bool table_add(table *map, uint64_t key) {
    bool added;
    table_put(map, key, &added);
    return added;
}

size_t table_bytes(const table *map) {
    return map->capacity * sizeof *map->slots;
}

void table_free(table *map) {
    free(map->slots);
    *map = (table){0};
}
