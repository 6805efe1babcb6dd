/* Traps in a level with too many states to list. Each suspect is played until it gets out. One that
 * does not is a candidate, and a whole search from it settles whether it is a trap. */
#ifndef CHECKS_SOFTLOCK_SWEEP_H
#define CHECKS_SOFTLOCK_SWEEP_H

#include "checks/softlock/suspects.h"
#include "checks/softlock/trap.h"

void sweep_for_traps(struct explorer *explorer, suspects *lineup, const trap_options *options,
                     trap_report *out);

#endif
