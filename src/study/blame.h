/* Names the change that broke a level. A saved route holds the parameter values under which the
 * level last worked, so those that differ today are put back, singly and then together. */
#pragma once

#include "session/jobs.h"

/* A job's `work`: checks its level, and adds the blame to each result that fails. */
void blame_work(job *wanted);
