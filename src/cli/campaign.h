/* What every command that runs jobs does with them: take its shard, show progress, report each job
 * in order, and end as a stopped program should. */
#ifndef CLI_CAMPAIGN_H
#define CLI_CAMPAIGN_H

#include "cli/common.h"
#include "session/journal.h"

typedef struct campaign campaign;

struct campaign {
    /* Optional, and set before campaign_open. */
    void (*on_result)(campaign *run, const struct result *result); /* before it is reported */
    bool tabulated; /* a table will show the results, so only trouble is printed */
    bool resumable;

    report report;
    results skipped; /* those of the game as a whole, which come last */
    const common_options *options;
    journal journal;
    int stopped_by;
};

/* Unless this fails, end with campaign_close. */
bool campaign_open(campaign *run, const char *command, const common_options *options,
                   const struct session *session, struct error *error);

/* Runs these checks on every level of the game as it is. If they all pass, that takes one line and
 * the result is true. Otherwise those that do not are the run's results. */
bool campaign_require_green(campaign *run, check_set checks);

/* Takes the jobs. */
void campaign_run(campaign *run, job_list *jobs);

/* Returns the exit status, unless a signal stopped the run: then it ends the program by that
 * signal, so that a shell loop or `make` stops too. */
int campaign_close(campaign *run);

#endif
