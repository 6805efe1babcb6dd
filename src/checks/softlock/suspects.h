/* The states of a coverage run that are worth trying to get out of: one for each situation. The
 * archive will not do, because it keeps the best state in each cell, and traps catch the worst. */
#ifndef CHECKS_SOFTLOCK_SUSPECTS_H
#define CHECKS_SOFTLOCK_SUSPECTS_H

#include "search/core/explorer.h"

typedef struct suspect {
    checkpoint at;
    uint32_t rank; /* how many like it came before; the least go first */
} suspect;

/* Empty when zeroed. */
typedef struct suspects {
    LIST(suspect) all;
    table numbers; /* situation -> suspect */
    table counts;  /* stance, or mode and flags -> suspects with it */
    uint64_t last_stance;
    uint32_t last_depth;
} suspects;

/* Call it after each of the explorer's steps that does not end the run. */
void suspects_notice(suspects *self, struct explorer *explorer);

/* Adds a state from each cell of the archive that has no ground. */
void suspects_add_airborne(suspects *self, struct explorer *explorer);

void suspects_free(suspects *self, struct stepper *stepper);

#endif
