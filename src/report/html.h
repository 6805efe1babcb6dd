/* report.html: the page in report/page/, followed by this run's data as JSON. The page builds all
 * that it shows from that data, as text nodes, so no name can become markup. */
#pragma once

#include "report/report.h"

#define HTML_FILE "report.html"

/* Call it once the document has its seconds, and a sweep's effects. */
void html_report(report *out);
