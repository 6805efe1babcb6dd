/* 64-bit hashes, the same on every run and machine. */
#pragma once

#include <stdint.h>
#include <string.h>

#include <xxhash.h>

static inline uint64_t hash_bytes(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

static inline uint64_t hash_string(const char *string) {
    return hash_bytes(string, strlen(string));
}

/* Folds `value` into `hash`. For a given `hash`, different values give different results. */
static inline uint64_t hash_add(uint64_t hash, uint64_t value) {
    uint64_t mixed = (hash * 0x9E3779B97F4A7C15u + 0x632BE59BD9B4E019u + value);
    mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93u;
    mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93u;
    return mixed ^ mixed >> 32;
}

/* NULL is allowed. */
static inline uint64_t hash_add_string(uint64_t hash, const char *string) {
    return hash_add(hash, string ? hash_string(string) : 0);
}

static inline uint64_t hash_add_double(uint64_t hash, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash_add(hash, bits);
}
