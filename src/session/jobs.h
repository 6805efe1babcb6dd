/* Runs checks on levels, on several cores. A job depends on nothing but its own fields, so the
 * results are the same however many run at once. */
#pragma once

#include "session/check_set.h"

typedef struct job job;

/* When a job ends by taking a picture of its level, for report.html. */
typedef enum job_pictures { PICTURE_NEVER, PICTURE_OF_FINDINGS, PICTURE_ALWAYS } job_pictures;

/* Returns a picture of the level that `shown` are about, for free(), or NULL. */
typedef char *job_photographer(const struct session *session, const results *shown,
                               warm_instance *warm);

struct job {
    const struct session *session;
    const level_entry *level; /* NULL for a study of the whole game */
    check_set checks;
    const char *label; /* for showing progress */
    size_t number;     /* among all the jobs of the run, which a shard has only some of */
    job_pictures pictures;
    job_photographer *take_picture; /* unless PICTURE_NEVER */

    /* Optional: does the job, in its own process, instead of job_check_level. */
    void (*work)(job *self);
    const void *context;
    const char *study; /* if it has no level: what its one result has for a check */

    warm_instance *warm; /* while it runs, if the game's starts are dear */

    bool done;        /* `results` and `log` are filled in */
    bool interrupted; /* by a signal, so its results are all unknown */
    results results;
    text log;      /* what the game printed */
    char *picture; /* from `take_picture`, or NULL */
};

typedef LIST(job) job_list;

typedef struct job_watcher {
    void *context;
    /* Optional: called once for each job, in the order of the list. */
    void (*finished)(void *context, job *ended);
    /* Optional: called several times a second, with the oldest job that is running. */
    void (*waiting)(void *context, const job *oldest, size_t done, size_t count);
    /* Optional: called as soon as a job has its results, in any order. */
    void (*answered)(void *context, const job *ended);
} job_watcher;

/* Appends a job, and numbers it. */
void jobs_push(job_list *jobs, job added);

/* Appends a job for each of the session's levels. */
void jobs_add(job_list *jobs, const struct session *session, check_set checks);

/* Runs the jobs that are not yet done. Returns 0, or the signal that stopped the run; either way,
 * every job is then done. `watcher` may be NULL. */
int jobs_run(job_list *jobs, unsigned cores, const job_watcher *watcher);

/* Runs a job's checks on its level, here and now. Only for a task of a pool (run/pool.h). */
void job_check_level(job *wanted);

/* A job's results, picture and log, as bytes for this program. Reading fails if cut short. */
void job_write_answer(const job *ended, text *out);
bool job_read_answer(job *ended, const text *answer);

/* Keeps every `count`th job, from the one at `index`, which counts from 1. */
void jobs_keep_shard(job_list *jobs, size_t index, size_t count);

void jobs_free(job_list *jobs);
