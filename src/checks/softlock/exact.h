/* Traps in a level whose every state is known: work backward from each win and death, and see what
 * is left. Trapped states that lead to one another are one trap. */
#ifndef CHECKS_SOFTLOCK_EXACT_H
#define CHECKS_SOFTLOCK_EXACT_H

#include "checks/softlock/trap.h"
#include "search/core/graph.h"

/* `graph` is complete, and was made by `stepper`. */
void exact_traps(struct stepper *stepper, const state_graph *graph, const trap_options *options,
                 trap_report *out);

#endif
