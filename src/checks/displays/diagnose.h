/* Says why a run left its envelope. This only chooses the words: that it is a fault is settled. */
#pragma once

#include "checks/displays/envelope.h"
#include "checks/displays/finding.h"
#include "checks/displays/probe.h"

typedef struct symptom {
    const probe *input;
    const display_run *run;
    const trace *seen;
    const envelope *left;
    envelope *idle; /* what no input would do */
    departure departure;
} symptom;

/* Offers a finding to `kept`. */
void diagnose(display_runner *runner, const symptom *clues, finding *kept);
