/* Names the change that broke a level. A saved route holds the parameter values under which the
 * level last worked, so those that differ today are put back, singly and then together. */
#pragma once

#include "session/jobs.h"

/* A job's `review`: adds the blame to a check's failure. */
void blame_review(job *wanted, size_t first);
