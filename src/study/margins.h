/* How far each parameter can move, each way, before a level can no longer be finished. */
#ifndef STUDY_MARGINS_H
#define STUDY_MARGINS_H

#include "checks/jobs.h"

/* Appends two jobs for each parameter in `chosen`, or for every one if that is empty. */
bool margins_add_jobs(const setup *ready, const string_list *chosen, job_list *jobs, error *why);

#endif
