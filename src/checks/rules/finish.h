/* The rules on how a level may be finished. Each is a search of its own.
 *
 * If its rule holds, each of these adds a phrase to `held` and what it approximated to `result`,
 * and returns true. Otherwise `result` has been judged. */
#pragma once

#include "checks/check.h"

bool finish_without_holds(level_context *level, unsigned button, text *held, struct result *result);

/* For these two the level must have a winning route. */
bool finish_needs_holds(level_context *level, unsigned button, text *held, struct result *result);
bool finish_time_holds(level_context *level, text *held, struct result *result);
