/* A hash table from 64-bit hashes to 32-bit values. Empty when zeroed. Keys must be well mixed
 * already, as those from base/hash.h are. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct table_slot {
    uint32_t key_low, key_high; /* split, so that a slot takes 12 bytes and not 16 */
    uint32_t value;
} table_slot;

typedef struct table {
    table_slot *slots;
    size_t count, capacity;
} table;

/* The value for `key`, or NULL. The pointer dies at the next table_put. */
uint32_t *table_find(const table *map, uint64_t key);

/* The value for `key`, added as zero if it was absent. `added` may be NULL. */
uint32_t *table_put(table *map, uint64_t key, bool *added);

/* Adds `key`, and says whether it is new. */
bool table_add(table *map, uint64_t key);

size_t table_bytes(const table *map);
void table_free(table *map);
