/* Plays a replay again, and compares the run with what was recorded. */
#pragma once

#include "session/session.h"

/* Judges `result`: it passes if every position and the ending match. `recorded` is bound to the
 * game's buttons, and `path` names it in messages. */
void rerun_compare(const struct session *session, const replay *recorded, const char *path,
                   struct result *result);
