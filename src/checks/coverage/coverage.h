/* A level's one coverage run (search/coverage.h), for the checks that have an observer. The first
 * of them to run makes it and pays for the exploration; each pays for its own report. Every
 * observer takes part, so what is explored does not depend on which checks were chosen.
 *
 * An observer's context is the level context. */
#pragma once

#include "checks/check.h"
#include "search/coverage.h"

/* Gives a check its report, and makes the run unless that has been done. False if the game did not
 * live through it, and then `result` has been judged. Free `out->approximated` either way. */
bool level_cover(level_context *level, check_id asking, coverage_report *out,
                 struct result *result);

/* The ticks in one unit of looking, where to find nothing is to pass. */
uint64_t coverage_allowance(const level_context *level);

/* The part of `ticks` that a search may spend and still leave enough to confirm its finding. */
uint64_t coverage_spendable(uint64_t ticks);

/* "all 1.2k states", or "2.1M ticks of play in 840 places". For free(). */
char *coverage_describe(const coverage_summary *summary);

/* Ends a result that has no finding: adds what was covered and approximated. If the budget cut
 * short something that the pass rests on, it becomes unknown. */
void coverage_conclude(const level_context *level, const coverage_report *report, bool cut_short,
                       struct result *result);
