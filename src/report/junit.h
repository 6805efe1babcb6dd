/* Results as JUnit XML, which most CI systems show: a suite for each check, a case for each result.
 */
#pragma once

#include "report/report.h"

#define JUNIT_FILE "junit.xml"

void junit_report(report *out);
