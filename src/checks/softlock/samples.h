/* The states of a coverage run that are worth trying to escape from: one for each full key
 * (view_key.h) and band of resource. The archive will not do, because it keeps the best state in
 * each cell, and traps catch the worst. */
#pragma once

#include "search/core/explorer.h"

typedef struct sample {
    checkpoint at;
    uint32_t rank; /* how many like it came before; the lowest are tried first */
} sample;

/* Empty when zeroed. */
typedef struct sample_set {
    LIST(sample) all;
    table numbers; /* full key and band -> sample */
    table counts;  /* view key, or mode and flags -> samples with it */
    uint64_t last_key;
    uint32_t last_depth;
} sample_set;

/* Call it after each of the explorer's steps that does not end the run. */
void samples_offer(sample_set *self, struct explorer *explorer);

/* Adds a state from each cell of the archive that has no ground. */
void samples_add_airborne(sample_set *self, struct explorer *explorer);

void samples_free(sample_set *self, struct stepper *stepper);
