/* Breaks the game on purpose, to see whether the checks notice. */
#pragma once

#include "session/jobs.h"

typedef struct mutation {
    char *name;
    settings changes;
    check_set checks; /* those that may catch it */
    bool named;       /* in foothold.ini, so it must be caught */
} mutation;

typedef LIST(mutation) mutations;

/* The project's mutants and, if `automatic`, two for each parameter, which `checks` may catch.
 * Release `*out` with mutations_free either way. */
bool mutations_make(const struct session *session, check_set checks, bool automatic, mutations *out,
                    struct error *error);

/* Appends a job for each. The list must outlive them. */
void mutations_add_jobs(const mutations *list, const struct session *session, job_list *jobs);

void mutations_free(mutations *list);
