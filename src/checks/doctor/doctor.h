/* Can this game be trusted to replay? docs/doctor.md says what is tested. A pass also vouches for
 * the level's warm reset (run/worker.h). */
#pragma once

#include "checks/check.h"

/* For a check that is about to say that something cannot be done, which a search can know only of a
 * game that replays. Unless this one is seen to, `result` is judged unknown, with the reason, and
 * the result is false. A level is examined once. That confirms the caller's verdict, so it has
 * doctor's budget and not what the caller has left. It is brief, in proportion to the ticks of
 * `result`, unless it sees cause for doubt. */
bool doctor_vouches(level_context *level, struct result *result);

/* The same, but never brief. A proof rests on the game's keys, whose test needs many pairs. */
bool doctor_vouches_for_proof(level_context *level, struct result *result);
