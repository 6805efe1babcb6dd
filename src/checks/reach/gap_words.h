/* A gap, in words for a level designer. */
#ifndef CHECKS_REACH_GAP_WORDS_H
#define CHECKS_REACH_GAP_WORDS_H

#include "checks/check.h"

/* Sets the result's `at`, ends its message with where the way stops and what a jump does there,
 * and adds notes on the best attempt. */
void gap_explain(const level_context *level, const gap *named, struct result *result);

#endif
