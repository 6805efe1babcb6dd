/* The states of a patrol that are worth trying to get out of: one for each situation. The atlas
 * will not do, because it keeps the best state in each place, and traps catch the worst. */
#ifndef CHECKS_SOFTLOCK_SUSPECTS_H
#define CHECKS_SOFTLOCK_SUSPECTS_H

#include "search/survey.h"

typedef struct suspect {
    mark at;
    uint32_t rank; /* how many like it came before; the least go first */
} suspect;

/* Empty when zeroed. */
typedef struct suspects {
    LIST(suspect) all;
    table numbers; /* situation -> suspect */
    table counts;  /* stance, or mode and facts -> suspects with it */
    uint64_t last_stance;
    uint32_t last_depth;
} suspects;

/* Call it after each of the survey's steps that does not end the run. */
void suspects_notice(suspects *self, survey *land);

/* Adds a state from each place of the atlas that has no ground. */
void suspects_add_airborne(suspects *self, survey *land);

void suspects_free(suspects *self, walker *walk);

#endif
