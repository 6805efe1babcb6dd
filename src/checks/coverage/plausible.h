/* A win may be a slip in the adapter: a status that is FH_WON from the start, or `status =
 * game_over`, which makes every death a win. This looks twice at a win that came with no play, or
 * at the end of a fall. */
#pragma once

#include "checks/check.h"

#define KIND_DOUBTFUL_WIN "doubtful-win"

/* `won` has just finished the level. If that is plainly an accident, makes `result` unknown and
 * clears `level->finished`, as it does if the game stops. If it only may be one, adds a warning.
 * Most wins cost nothing; like any confirmation, the rest may go beyond the budget. */
void win_scrutinize(level_context *level, const replay *won, struct result *result);
