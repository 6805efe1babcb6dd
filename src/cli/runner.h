/* What every command that runs jobs does with them: take its shard, run them on several cores,
 * report each job in order, and end as a stopped program should. */
#pragma once

#include "cli/options.h"
#include "session/journal.h"

typedef struct runner {
    /* Optional, and set before runner_open. */
    bool tabulated; /* a table will show the results, so only trouble is printed */
    bool resumable;
    bool all_or_nothing; /* a job that is cut short tells nothing; see `pause_once` in run/pool.h */
    bool live; /* each job is one level under one seed, and no two are the same; see cli/batch.h */

    report report;
    results skipped; /* those of the game as a whole, which come last */
    const command_options *options;
    job_list jobs; /* once they have run */
    journal journal;
    double deadline;        /* by clock_seconds, or 0 */
    int stopped_by;         /* a signal, or 0 */
    bool hurried;           /* some job was, by that or by the time limit */
    bool unsettled_in_time; /* some result is unknown because of the limit */
    size_t routes_saved;
} runner;

/* Unless this fails, end with runner_close. */
bool runner_open(runner *self, const char *command, const command_options *options,
                 const struct session *session, struct error *error);

/* Runs these checks on every level of the game as it is. If they all pass, that takes one line and
 * the result is true. Otherwise those that do not are the run's results. Unless the run is
 * --fresh, each route that wins becomes the saved one of `session`, in memory. */
bool runner_check_baseline(runner *self, struct session *session, check_set checks);

/* Takes the jobs. */
void runner_run(runner *self, job_list *jobs);

/* Returns the exit status, unless a signal stopped the run: then it ends the program by that
 * signal, so that a shell loop or `make` stops too. */
int runner_close(runner *self);
