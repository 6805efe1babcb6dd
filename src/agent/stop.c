#include "agent/stop.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "agent/agent.h"

static game_status *reports_to;

void stop_reports_to(game_status *status) {
    reports_to = status;
}

__attribute__((format(printf, 2, 0))) static _Noreturn void
stop(stop_reason kind, const char *format, va_list arguments) {
    agent_inside = false;
    if (!reports_to) { /* preloaded, with nobody watching */
        fputs(kind == STOP_CRASHED ? "foothold: the game " : "foothold: ", stderr);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
        _exit(2);
    }
    vsnprintf(reports_to->cause, sizeof reports_to->cause, format, arguments);
    reports_to->stop = kind;
    fflush(stdout);
    _exit(1);
}

void stop_refused(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(STOP_REFUSED, format, arguments);
}

void stop_crashed(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(STOP_CRASHED, format, arguments);
}
