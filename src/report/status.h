/* The line that says how a running job is getting on. */
#pragma once

#include "run/progress.h"

typedef struct job_status {
    size_t done, jobs;
    const char *label;
    const task_progress *task;
    double seconds;      /* for which its activity has run */
    double seconds_left; /* of the time limit, or INFINITY */
} job_status;

/* "2 of 6 done; reach cave: 1.2M ticks, 98k/s, farthest (120, 32), up to 4 min left". The time is
 * the limit's, or that of the check's budget at this rate if there is no limit. For free(). */
char *status_describe(const job_status *now);

/* "0.4 s", "12 s", "4 min", "3 h" or "11 days". For free(). */
char *duration_describe(double seconds);
