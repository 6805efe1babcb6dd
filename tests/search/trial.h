/* Searches one level of a game in a worker, as a check would. */
#ifndef SEARCH_TRIAL_H
#define SEARCH_TRIAL_H

#include "search/search.h"

typedef struct outcome {
    verdict verdict;
    bool route_wins; /* when played again from the start */
    uint64_t route_hash, ticks;
    size_t peak_bytes;   /* of snapshots; measured only if the trial sets `memory_bytes` */
    unsigned mismatches; /* for `instead` to count */
} outcome;

typedef struct trial {
    const char *target; /* a project or a bare module */
    const char *level;
    const char *settings; /* "NAME=VALUE NAME=VALUE", or NULL */
    uint64_t seed;
    uint64_t budget;     /* 0: 200 million ticks */
    size_t memory_bytes; /* 0: the project's */
    double wait_seconds; /* 0: the project's */

    /* Optional: runs in the worker in place of the search. */
    void (*instead)(struct target *target, const search_options *options, outcome *seen);
} trial;

/* Ends the program if the game will not load or the worker dies. */
outcome trial_run(const trial *wanted);

const char *trial_verdict_name(verdict reached);

#endif
