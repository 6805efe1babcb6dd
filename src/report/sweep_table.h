/* What a sweep ends with: its table, its effects and its CSV. */
#pragma once

#include "report/report.h"

#define SWEEP_FILE "sweep.csv"

/* For a report whose document has `factors`. A part of a sweep gets the CSV alone. */
void sweep_report(report *out);
