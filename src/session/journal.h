/* What a long run has finished, kept in its output folder so that it can go on after a stop.
 * Entries are for this program alone. One serves only a run with the same plan, and only while
 * every file that the game read for it is as it was. */
#pragma once

#include "base/table.h"
#include "session/jobs.h"

/* A hash of all that is known to decide the jobs' results before they run: the builds, the config,
 * the levels' files and saved routes, the values and the options. The same on every machine. */
uint64_t jobs_plan(const job_list *jobs);

typedef struct journal {
    char *folder;
    uint64_t plan;
    uint64_t surroundings; /* a hash of what may matter on this machine and is not in the plan */
    char *remark;          /* for the user: why entries were dropped, or may be stale; or NULL */

    /* So that a file which every job reads is hashed once. */
    table stamp_numbers;
    LIST(uint64_t) stamps;
} journal;

/* Fills in the jobs that an earlier run finished, and returns how many. */
size_t journal_open(journal *self, const char *out, uint64_t plan, job_list *jobs);

/* A failure to write loses only the chance to resume. */
void journal_note(journal *self, const job *ended);

/* `finished` also removes the entries. */
void journal_close(journal *self, const job_list *jobs, bool finished);
