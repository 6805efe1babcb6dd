/* The build compiles this file for AVX2, and xxHash's header then brings its own code for that. */
#define XXH_INLINE_ALL
#include "snapshot/page_hash.h"

uint64_t page_hash_avx2(const void *bytes, size_t size) {
    return hash_bytes(bytes, size);
}
