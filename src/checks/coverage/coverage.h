/* One exploration of a level, which `rules` and `softlock` share. It follows the route that `reach`
 * left and spreads out from there, while each of the two watches every tick. Then each goes after
 * what it is looking for, in the same process and on the same map. */
#ifndef CHECKS_COVERAGE_COVERAGE_H
#define CHECKS_COVERAGE_COVERAGE_H

#include "checks/check.h"
#include "checks/rules/watch.h"
#include "checks/softlock/trap.h"

typedef struct coverage {
    bool won;    /* some run did */
    bool proved; /* every state was visited */
    bool reports_ground;
    uint64_t states; /* if proved */
    uint64_t cells, ticks;
} coverage;

typedef struct coverage_run {
    coverage covered;
    string_list approximated;
    rule_report rules;
    trap_report traps; /* if `softlock` is to run, and the level was won */
} coverage_run;

/* Makes the coverage run, unless that has been done. The level context owns it. NULL if the game
 * did not live through it, and then `result` has been judged. */
const coverage_run *coverage_take(level_context *level, struct result *result);

void coverage_free(coverage_run *taken); /* NULL is allowed */

/* "all 1.2k states", or "2.1M ticks of play in 840 cells". For free(). */
char *coverage_describe(const coverage_run *taken);

/* Adds to `result` what the coverage run approximated, and how much it covered. */
void coverage_account(const level_context *level, const coverage_run *taken, struct result *result);

/* Ticks for looking, where finding nothing is a pass. */
uint64_t coverage_share(const level_context *level);

/* Ticks for settling a question that must not be left open. */
uint64_t coverage_reserve(const level_context *level);

#endif
