/* Shows every probe on the displays that suit it, and judges the runs. */
#ifndef CHECKS_DISPLAYS_TRIAL_H
#define CHECKS_DISPLAYS_TRIAL_H

#include "checks/displays/finding.h"
#include "checks/displays/probe.h"

/* Returns the ticks that the view counts in a second when all is well, or 0 if its count says
 * nothing of the game's speed. */
double trials_run(stage *on, const probe_list *probes, findings *out);

/* Offers a finding if the run counts ticks faster than `rate` for long. */
void trial_judge_haste(double rate, const char *name, const showing *shown, const trace *seen,
                       finding *kept);

#endif
