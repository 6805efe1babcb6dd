/* How far each parameter can move, each way, before a level can no longer be finished. */
#pragma once

#include "session/jobs.h"

/* Appends two jobs for each parameter in `chosen`, or for every one if that is empty. */
bool margins_add_jobs(const struct session *session, const string_list *chosen, job_list *jobs,
                      struct error *error);
