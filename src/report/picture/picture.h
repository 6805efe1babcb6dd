/* A level as report.html shows it: what the game draws, where the player can go, and the run in
 * each result's replay.
 *
 * It is taken after the checks and apart from them, in workers of its own. Whatever the game does
 * there costs at most the picture: no result gains a tick, a note or a line of log. */
#pragma once

#include "result/result.h"
#include "session/session.h"

/* A picture of the level that `shown` are about, with the parameters that their replays have. It is
 * a JSON object, for free(), or NULL if there is no level or it does not start. */
char *picture_take(const struct session *session, const results *shown, warm_instance *warm);

/* What a picture calls the run in this result's replay, which it must have. For free(). */
char *picture_run_name(const struct result *result);
