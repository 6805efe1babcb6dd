/* Runs checks on levels, on several cores. A job depends on nothing but its own fields, so the
 * results are the same however many run at once. */
#ifndef CHECKS_JOBS_H
#define CHECKS_JOBS_H

#include "checks/check.h"

typedef struct job {
    const setup *setup;
    const level_entry *level; /* one of the setup's */
    check_set checks;

    bool done;        /* `results` and `log` are filled in */
    bool interrupted; /* by a signal, so its results are all unknown */
    results results;
    text log; /* what the game printed */
} job;

typedef LIST(job) job_list;

typedef struct job_watcher {
    void *context;
    /* Optional: called once for each job, in the order of the list. */
    void (*finished)(void *context, job *ended);
    /* Optional: called several times a second, with the oldest job that is running. */
    void (*waiting)(void *context, const job *oldest, size_t done, size_t count);
} job_watcher;

/* Appends a job for each of the setup's levels. */
void jobs_add(job_list *jobs, const setup *ready, check_set checks);

/* Runs the jobs that are not yet done. Returns 0, or the signal that stopped the run; either way,
 * every job is then done. `watcher` may be NULL. */
int jobs_run(job_list *jobs, unsigned cores, const job_watcher *watcher);

/* Runs a job here and now. Only for a task of a pool (host/pool.h). */
void job_run_here(job *wanted);

void jobs_free(job_list *jobs);

#endif
