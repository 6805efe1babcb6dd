/* For a system on which calls cannot be trapped (agent/trap.h): the two commonest ways for a game
 * to get a wrong verdict there are stopped at the C library's door. */
#include <pthread.h>
#include <stdio.h>

#include "agent/inner.h"
#include "snapshot/pages.h"

REPLACES int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attributes,
                            void *(*work)(void *), void *restrict argument) {
    FIND_REAL(pthread_create);
    if (!agent.traps_calls && agent_is_virtual())
        agent_refuse("starts a thread (pthread_create)",
                     "threads need x86-64 and Linux 5.11 or later");
    return real(thread, attributes, work, argument);
}

/* The kernel cannot write to a page that a snapshot is watching. */
REPLACES size_t fread(void *restrict buffer, size_t size, size_t count, FILE *restrict file) {
    FIND_REAL(fread);
    if (!agent.traps_calls && agent_inside) pages_touch(buffer, size * count);
    return real(buffer, size, count, file);
}
