/* The rules on how a level may be finished. Each is a search of its own.
 *
 * Each of these judges `result` and returns true if it has something to report. If the rule holds,
 * it adds a phrase to `held` and what it approximated to `result`, and returns false. */
#ifndef CHECKS_RULES_FINISH_H
#define CHECKS_RULES_FINISH_H

#include "checks/check.h"

bool finish_check_without(level_context *level, unsigned button, text *held, struct result *result);
bool finish_check_needs(level_context *level, unsigned button, text *held, struct result *result);

/* The level must have a winning route. */
bool finish_check_time(level_context *level, const level_rules *wanted, text *held,
                       struct result *result);

#endif
