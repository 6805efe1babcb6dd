/* Takes the place of backtrace.c in a build without libdw. */
#include "run/backtrace.h"

void backtrace_describe(const crash_record *noted, text *out) {
    if (noted->overflowed) text_printf(out, "\nthe stack overflowed");
    if (noted->count) text_printf(out, "\nfor a backtrace, build foothold with libdw");
}
