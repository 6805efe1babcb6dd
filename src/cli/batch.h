/* Runs a runner's jobs in the pool, and reports what comes of them.
 *
 * The files get the results in the order of the jobs, whichever ends first. A `live` runner also
 * prints and keeps each check's results as they come, and runs reach on every level first. */
#pragma once

#include "cli/runner.h"

/* Runs the jobs that are not yet done. Afterwards all are, even if the run was stopped. Those of a
 * baseline are left for the caller to report. */
void batch_run(runner *owner, job_list *jobs, bool is_baseline);
