/* hash_bytes, for the thousands of pages that a snapshot reads. It gives the same values.
 *
 * A distribution's xxHash is built for the oldest processors, and takes three times as long. Some
 * builds can choose at run time, but they note the choice in their globals, which are state. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/hash.h"

uint64_t page_hash_avx2(const void *bytes, size_t size);

static inline uint64_t page_hash(const void *bytes, size_t size) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return page_hash_avx2(bytes, size);
#endif
    return hash_bytes(bytes, size);
}
