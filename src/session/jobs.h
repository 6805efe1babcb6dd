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
    /* Optional: adds to the results of a check that has just ended, from `first` on. */
    void (*review)(job *self, size_t first);
    const void *context;
    const char *study; /* if it has no level: what its one result has for a check */
    uint64_t identity; /* a hash of whatever in `context` shows in the results */

    /* While it runs in a task of its own. */
    warm_instance *warm;        /* if the game's starts are slow */
    void (*deliver)(job *self); /* is called after each check */
    bool reach_first;           /* stop after reach, and leave the rest to a later task */
    size_t sent;                /* results that answers leave out */

    text handover; /* not empty: it has stopped after reach; see level_hand_over */
    bool done;     /* `results` and `log` are filled in */
    bool hurried;  /* by the time limit or a signal, so a whole run might have said more */
    results results;
    text log;      /* what the game printed */
    char *picture; /* of its level, for report.html; or NULL */

    string_list files_read; /* by the game, as in `launch` */
    struct timespec began;  /* by the clock that dates files */
};

typedef LIST(job) job_list;

/* Appends a job, and numbers it. */
void jobs_push(job_list *jobs, job added);

/* Appends a job for each of the session's levels, under each of its seeds. Whoever runs such a job
 * first gives its session that seed. */
void jobs_add(job_list *jobs, const struct session *session, check_set checks);

/* In a run over seeds, gives the job's seed to the results from `first` on. */
void job_name_seed(const job *wanted, results *list, size_t first);

/* Runs a job's checks on its level, here and now. Only for a task of a pool (run/pool.h). */
void job_check_level(job *wanted);

/* A job's results, files, picture and log, as bytes for this program. Reading appends the results
 * and replaces the rest. It fails if the bytes are cut short. */
void job_write_answer(const job *ended, text *out);
bool job_read_answer(job *ended, const text *answer);

/* Appends to `out` an unknown result for each that the job still lacks. */
void job_list_missing(const job *wanted, const char *kind, const char *cause, results *out);

/* Gives those to the job. */
void job_give_up(job *wanted, const char *kind, const char *cause);

/* The same, because of a signal or else the time limit. A study loses any result that it has,
 * unless that tells of the cut itself. */
void job_cut_short(job *wanted, bool interrupted);

/* Releases what running the job, or reading its answer, has filled in. */
void job_clear(job *ended);

void jobs_free(job_list *jobs);
