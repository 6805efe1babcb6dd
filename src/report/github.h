/* Under GitHub Actions, failures also become annotations and a job summary. No result changes. */
#pragma once

#include "report/report.h"

/* Does nothing unless GITHUB_ACTIONS is true, or GITHUB_STEP_SUMMARY names a file. */
void github_report(report *out);
