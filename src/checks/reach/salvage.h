/* What reach can still say of a level when it was cut short (run/progress.h). */
#pragma once

#include "checks/check.h"

/* `result` is new, and unknown because of the cut. A route that had won makes it a pass, if there
 * is time to confirm that from a cold start. Otherwise it gains that route or the best attempt, as
 * its replay. `origin` is the "route" of the result that was cut, if it had got so far. */
void reach_salvage(level_context *level, const char *origin, struct result *result);

/* From reach.c: passes `result` on a replay that has won from a cold start. */
void reach_pass(level_context *level, const replay *won, const char *origin, struct result *result);
