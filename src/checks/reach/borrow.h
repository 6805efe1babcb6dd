/* For a check that needs a way to finish the level, when reach was not chosen. With no result of
 * reach's to point at, it must report reach's finding itself, or the run would pass. */
#pragma once

#include "checks/check.h"

/* Runs reach on what is left of the budget of `asking`, a result in `out` that pays for it. Returns
 * its verdict, which is added to `kept`. */
const struct result *reach_borrow(level_context *level, struct result *asking, results *out,
                                  results *kept);

/* Gives `result` the outcome, kind, place and replay of that verdict, which is not a pass. */
void reach_adopt(const level_context *level, const struct result *found, struct result *result);
