/* The last lines of a run, which say what a reader who skips the rest must know. */
#pragma once

#include "report/report.h"

/* The document's `answers` or `causes`, a line for each, and what became of any mutants. For
 * string_list_free. */
string_list summary_lines(const report *out);

/* Prints what the sandbox guessed, the causes and the tally. */
void summary_print(report *out, double seconds);
