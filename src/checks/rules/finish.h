/* The rules on how a level may be finished. Each is a search of its own.
 *
 * Each of these judges `made` and returns true if it has something to report. If the rule holds, it
 * adds a phrase to `held` and what it approximated to `made`, and returns false. */
#ifndef CHECKS_RULES_FINISH_H
#define CHECKS_RULES_FINISH_H

#include "checks/subject.h"

bool finish_check_without(subject *level, unsigned button, text *held, result *made);
bool finish_check_needs(subject *level, unsigned button, text *held, result *made);

/* The level must have a winning route. */
bool finish_check_time(subject *level, const level_rules *wanted, text *held, result *made);

#endif
