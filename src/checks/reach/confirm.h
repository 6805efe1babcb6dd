/* For --confirm: a route that has won in an imitation of the game's platform is played on the real
 * one (launch.confirm). */
#pragma once

#include "checks/check.h"

/* `result` is a pass by `won`. Adds that it was confirmed, or makes it unknown and says why. */
void confirm_win(const level_context *level, const replay *won, struct result *result);
