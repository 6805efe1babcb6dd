/* Chance that follows the seed. The C library's generators are its own globals, and need only be
 * seeded; the system's entropy is replaced. */
#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "agent/inner.h"
#include "base/random.h"

static rng *entropy; /* in every snapshot */

void chance_open(uint64_t seed) {
    srandom((unsigned)seed);
    if (!entropy) entropy = system_allocate(sizeof *entropy);
    entropy->state = seed;
}

void chance_fill(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)bytes)[i] = (unsigned char)rng_next(entropy);
}

/* These may not make a system call, so the trap would miss them. */

REPLACES ssize_t getrandom(void *bytes, size_t size, unsigned flags) {
    FIND_REAL(getrandom);
    if (!CALLER_IS_VIRTUAL()) return real(bytes, size, flags);
    chance_fill(bytes, size);
    return (ssize_t)size;
}

REPLACES int getentropy(void *bytes, size_t size) {
    FIND_REAL(getentropy);
    if (!CALLER_IS_VIRTUAL()) return real(bytes, size);
    chance_fill(bytes, size);
    return 0;
}

/* Older C libraries do not declare these. NOLINTBEGIN(readability-redundant-declaration) */
REPLACES void arc4random_buf(void *bytes, size_t size);
REPLACES uint32_t arc4random(void);
REPLACES uint32_t arc4random_uniform(uint32_t limit);
/* NOLINTEND(readability-redundant-declaration) */

void arc4random_buf(void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = getrandom((char *)bytes + done, size - done, 0);
        if (got < 0 && errno != EINTR) abort();
        if (got > 0) done += (size_t)got;
    }
}

uint32_t arc4random(void) {
    uint32_t value;
    arc4random_buf(&value, sizeof value);
    return value;
}

uint32_t arc4random_uniform(uint32_t limit) {
    uint64_t value;
    arc4random_buf(&value, sizeof value);
    return limit ? (uint32_t)(value % limit) : 0;
}

/* libstdc++'s std::random_device::operator(), which would ask the processor. */
REPLACES unsigned device_value(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");

unsigned device_value(void *device) {
    (void)device;
    unsigned value = 0;
    return getentropy(&value, sizeof value) == 0 ? value : 0;
}
