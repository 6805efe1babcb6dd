/* What a long run has finished, kept in its output folder so that it can go on after a stop.
 * Entries are for this program alone, and serve only a run with the same plan. */
#pragma once

#include "session/jobs.h"

/* A hash of all that decides the jobs' results: the builds, the config, the levels' files and saved
 * routes, the values, the seed and the checks. The same on every machine. */
uint64_t jobs_plan(const job_list *jobs);

typedef struct journal {
    char *folder;
    uint64_t plan;
} journal;

/* Fills in the jobs that an earlier run finished, and returns how many. */
size_t journal_open(journal *self, const char *out, uint64_t plan, job_list *jobs);

/* A failure to write loses only the chance to resume. */
void journal_note(const journal *self, const job *ended);

/* `finished` also removes the entries. */
void journal_close(journal *self, const job_list *jobs, bool finished);
