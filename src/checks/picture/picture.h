/* A level as report.html shows it: what the game draws, where the player can go, and the run in
 * each result's replay.
 *
 * It is taken after the checks and apart from them, in workers of its own. Whatever the game does
 * there costs at most the picture: no result gains a tick, a note or a line of log. */
#ifndef CHECKS_PICTURE_PICTURE_H
#define CHECKS_PICTURE_PICTURE_H

#include "checks/result.h"
#include "checks/setup.h"

/* A picture of the level that `shown` are about, with the parameters that their replays have. It is
 * a JSON object, for free(), or NULL if there is no level or it does not start. */
char *picture_take(const setup *ready, const results *shown);

/* What a picture calls the run in this result's replay, which it must have. For free(). */
char *picture_run_name(const result *made);

/* Whether any of these failed or is unknown. */
bool results_have_finding(const results *list);

#endif
