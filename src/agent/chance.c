/* The C library's generators, with their state where a snapshot holds it. They give the sequences
 * that the game gets outside the checker. The system's entropy follows the seed. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "agent/inner.h"
#include "base/random.h"

void chance_open(uint64_t seed) {
    virtual_state *saved = agent.saved;
    initstate_r((unsigned)seed, (char *)saved->random_table, sizeof saved->random_table,
                &saved->random);
    saved->entropy = seed;
}

/* NOLINTBEGIN(cert-msc30-c, cert-msc50-cpp, cert-msc32-c, cert-msc51-cpp) */

REPLACES long random(void) {
    FIND_REAL(random);
    if (!agent_is_virtual()) return real();
    int32_t value;
    random_r(&agent.saved->random, &value);
    return value;
}

REPLACES void srandom(unsigned seed) {
    FIND_REAL(srandom);
    if (agent_is_virtual()) {
        srandom_r(seed, &agent.saved->random);
    } else {
        real(seed);
    }
}

REPLACES int rand(void) {
    return (int)random();
}

REPLACES void srand(unsigned seed) {
    srandom(seed);
}

/* NOLINTEND(cert-msc30-c, cert-msc50-cpp, cert-msc32-c, cert-msc51-cpp) */

#define RAND48(type, name)                                                                         \
    REPLACES type name(void) {                                                                     \
        FIND_REAL(name);                                                                           \
        if (!agent_is_virtual()) return real();                                                    \
        type value;                                                                                \
        name##_r(&agent.saved->rand48, &value);                                                    \
        return value;                                                                              \
    }

RAND48(double, drand48)
RAND48(long, lrand48)
RAND48(long, mrand48)

REPLACES void srand48(long seed) {
    FIND_REAL(srand48);
    if (agent_is_virtual()) {
        srand48_r(seed, &agent.saved->rand48);
    } else {
        real(seed);
    }
}

static void fill(void *bytes, size_t size) {
    rng source = {agent.saved->entropy};
    for (size_t i = 0; i < size; i++)
        ((unsigned char *)bytes)[i] = (unsigned char)rng_next(&source);
    agent.saved->entropy = source.state;
}

REPLACES ssize_t getrandom(void *bytes, size_t size, unsigned flags) {
    FIND_REAL(getrandom);
    if (!agent_is_virtual()) return real(bytes, size, flags);
    fill(bytes, size);
    return (ssize_t)size;
}

REPLACES int getentropy(void *bytes, size_t size) {
    FIND_REAL(getentropy);
    if (!agent_is_virtual()) return real(bytes, size);
    fill(bytes, size);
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

/* Not chance, but the one other thing that games leave with the C library between calls. */
REPLACES char *strtok(char *restrict string, const char *restrict separators) {
    FIND_REAL(strtok);
    if (!agent_is_virtual()) return real(string, separators);
    return strtok_r(string, separators, &agent.saved->strtok_rest);
}
