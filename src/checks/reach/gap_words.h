/* A gap, in words for a level designer. */
#pragma once

#include "checks/check.h"

/* Sets the result's `at`, ends its message with where the way stops and what a jump does there,
 * and adds notes on the best attempt. */
void gap_explain(const level_context *level, const gap *named, struct result *result);
