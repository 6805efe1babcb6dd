/* Makes up plans: from the route, at random, and by changing the best so far. */
#ifndef CHECKS_BOT_INVENT_H
#define CHECKS_BOT_INVENT_H

#include "checks/bot/plan.h"

/* Spends about `ticks` on replacing `best`, which may be no plan, with a better one. `hint`, which
 * may be NULL, is a plan that arrived from somewhere like this. */
void invent(const errand *task, const plan *hint, uint64_t ticks, plan *best);

#endif
