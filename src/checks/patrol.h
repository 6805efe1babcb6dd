/* One exploration of a level, which `rules` and `softlock` share. It follows the route that `reach`
 * left and spreads out from there, while each of the two watches every tick. Then each goes after
 * what it is looking for, in the same process and on the same map. */
#ifndef CHECKS_PATROL_H
#define CHECKS_PATROL_H

#include "checks/rules/watch.h"
#include "checks/softlock/trap.h"
#include "checks/subject.h"

typedef struct coverage {
    bool won;    /* some run did */
    bool proved; /* every state was visited */
    bool reports_ground;
    uint64_t states; /* if proved */
    uint64_t places, ticks;
} coverage;

typedef struct patrol {
    coverage covered;
    string_list approximated;
    rule_report rules;
    trap_report traps; /* if `softlock` is to run, and the level was won */
} patrol;

/* Makes the patrol, unless that has been done. The subject owns it. NULL if the game did not live
 * through it, and then `made` has been judged. */
const patrol *patrol_take(subject *level, result *made);

void patrol_free(patrol *taken); /* NULL is allowed */

/* "all 1.2k states", or "2.1M ticks of play in 840 places". For free(). */
char *patrol_describe(const patrol *taken);

/* Adds to `made` what the patrol approximated, and how much it covered. */
void patrol_account(const subject *level, const patrol *taken, result *made);

/* Ticks for looking, where finding nothing is a pass. */
uint64_t patrol_share(const subject *level);

/* Ticks for settling a question that must not be left open. */
uint64_t patrol_reserve(const subject *level);

#endif
