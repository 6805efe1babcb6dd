/* Puts names, files and lines to the stack of a game that has crashed, from its symbols and debug
 * information. Only local files are read. No address of a process appears, so the same crash reads
 * the same on every run. */
#pragma once

#include "agent/crash.h"
#include "base/text.h"

/* Appends a line for each call, innermost first, each after a newline. Trusts nothing in `noted`.
 */
void backtrace_describe(const crash_record *noted, text *out);
