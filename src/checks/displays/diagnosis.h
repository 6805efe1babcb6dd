/* Tells what kind of fault made a run leave its envelope: a lost or doubled press, the wrong speed,
 * another arc. Each is tested by whether a script with that fault would give the same run. */
#pragma once

#include "checks/displays/envelope.h"
#include "checks/displays/finding.h"
#include "checks/displays/probe.h"

/* A run that left its envelope. */
typedef struct symptom {
    const probe *input;
    const display_run *run;
    const trace *seen;
    const envelope *left;
    envelope *idle; /* what no input would do */
    departure departure;
} symptom;

/* Whether the run stays within another envelope. False if the budget ends first. */
bool symptom_fits(display_runner *runner, const symptom *clues, envelope *other);

/* Offers a finding to `kept`. This only chooses the words: that it is a fault is settled. */
void symptom_diagnose(display_runner *runner, const symptom *clues, finding *kept);
