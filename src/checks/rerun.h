/* Plays a replay again, and compares the run with what was recorded. */
#ifndef CHECKS_RERUN_H
#define CHECKS_RERUN_H

#include "checks/subject.h"

/* Judges `made`: it passes if every position and the ending match. `recorded` is bound to the
 * game's buttons, and `path` names it in messages. */
void rerun_compare(const setup *ready, const replay *recorded, const char *path, result *made);

#endif
