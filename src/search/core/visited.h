/* A set of well-mixed 64-bit keys that costs 11 to 16 bytes for each. It is kept in parts that grow
 * one at a time, so there are never two copies of the whole. Empty when zeroed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VISITED_PARTS = 16 };

typedef struct visited_part {
    uint64_t *keys;
    size_t count, capacity;
} visited_part;

typedef struct visited {
    visited_part parts[VISITED_PARTS];
} visited;

/* Adds `key`, and says whether it is new. */
bool visited_add(visited *set, uint64_t key);

size_t visited_bytes(const visited *set);
void visited_free(visited *set);
