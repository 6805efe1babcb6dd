/* Says why a run left its envelope. This only chooses the words: that it is a fault is settled. */
#ifndef CHECKS_DISPLAYS_DIAGNOSE_H
#define CHECKS_DISPLAYS_DIAGNOSE_H

#include "checks/displays/envelope.h"
#include "checks/displays/finding.h"
#include "checks/displays/probe.h"

typedef struct symptom {
    const probe *tried;
    const showing *shown;
    const trace *seen;
    const envelope *left;
    envelope *idle; /* what no input would do */
    departure departure;
} symptom;

/* Offers a finding to `kept`. */
void diagnose(stage *on, const symptom *sick, finding *kept);

#endif
