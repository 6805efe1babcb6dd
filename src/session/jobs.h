/* A job is the work that one core takes on: the checks of a level, or a study. It depends on
 * nothing but its own fields, so the results are the same however many run at once. */
#pragma once

#include <time.h>

#include "session/check_set.h"

typedef struct job job;

struct job {
    const struct session *session;
    const level_entry *level; /* NULL for a study of the whole game */
    check_set checks;
    bool compared;     /* its level is, with earlier ones; see session/duplicates.h */
    const char *label; /* for showing progress */
    size_t number;     /* among all the jobs of the run, which a shard has only some of */

    /* Optional: does the job, in its own process, instead of job_check_level. */
    void (*work)(job *self);
    const void *context;
    const char *study; /* if it has no level: what its one result has for a check */
    uint64_t identity; /* a hash of whatever in `context` shows in the results */

    warm_instance *warm; /* while it runs, if the game's starts are dear */

    bool done;        /* `results` and `log` are filled in */
    bool interrupted; /* by a signal, so its results are all unknown */
    results results;
    text log;      /* what the game printed */
    char *picture; /* of its level, for report.html; or NULL */

    string_list files_read; /* by the game, as in `launch` */
    struct timespec began;  /* by the clock that dates files */
};

typedef LIST(job) job_list;

/* Appends a job, and numbers it. */
void jobs_push(job_list *jobs, job added);

/* Appends a job for each of the session's levels. */
void jobs_add(job_list *jobs, const struct session *session, check_set checks);

/* Runs a job's checks on its level, here and now. Only for a task of a pool (run/pool.h). */
void job_check_level(job *wanted);

/* A job's results, files, picture and log, as bytes for this program. Reading fails if cut short.
 */
void job_write_answer(const job *ended, text *out);
bool job_read_answer(job *ended, const text *answer);

/* Replaces the job's results with unknown ones. */
void job_give_up(job *wanted, const char *kind, const char *cause);

/* Releases what running the job, or reading its answer, has filled in. */
void job_clear(job *ended);

void jobs_free(job_list *jobs);
