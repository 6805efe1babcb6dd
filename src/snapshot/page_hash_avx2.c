/* The build compiles this file for AVX2, and xxHash's header then brings its own code for that. */
#define XXH_INLINE_ALL
#include "snapshot/page_hash.h"

#include <immintrin.h>

uint64_t page_hash_avx2(const void *bytes, size_t size) {
    uint64_t hash = hash_bytes(bytes, size);
    /* An unoptimised build would leave the registers' upper halves for the game to spill. */
    _mm256_zeroupper();
    return hash;
}
