#include "agent/stop.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "agent/agent.h"

static game_status *reports_to, *childs_status;

void stop_reports_to(game_status *status) {
    reports_to = status;
    memory_reports_to(&status->out_of_memory);
}

game_status *stop_status(void) {
    return reports_to;
}

__attribute__((format(printf, 3, 0))) static _Noreturn void
stop(stop_reason kind, bool native, const char *format, va_list arguments) {
    agent_inside = false;
    if (!reports_to) { /* preloaded, with nobody watching */
        fputs(kind == STOP_CRASHED ? "foothold: the game " : "foothold: ", stderr);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
        _exit(2);
    }
    vsnprintf(reports_to->cause, sizeof reports_to->cause, format, arguments);
    if (kind == STOP_CRASHED && native) crash_note(NULL, NULL, reports_to->cause);
    if (kind == STOP_CRASHED && !native) crash_note_words(reports_to->cause);
    reports_to->stop = kind;
    fflush(stdout);
    _exit(1);
}

void stop_refused(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(STOP_REFUSED, false, format, arguments);
}

void stop_crashed(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(STOP_CRASHED, true, format, arguments);
}

void stop_threw(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop(STOP_CRASHED, false, format, arguments);
}

void stop_for_hold_all(void) {
    reports_to->stop = STOP_NEEDS_HOLD_ALL;
    _exit(1);
}

void status_note_file(const char *path) {
    static const char *const passed_over[] = {"/proc/", "/sys/", "/dev/"};
    game_status *status = reports_to;
    if (!status || !*path) return;
    for (size_t i = 0; i < COUNT_OF(passed_over); i++)
        if (strncmp(path, passed_over[i], strlen(passed_over[i])) == 0) return;
    size_t size = strlen(path) + 1, used = status->files_bytes;
    for (const char *each = status->files; each < status->files + used; each += strlen(each) + 1)
        if (strcmp(each, path) == 0) return;
    status->files_overflowed |= used + size > sizeof status->files;
    if (status->files_overflowed) return;
    memcpy(status->files + used, path, size);
    status->files_bytes = (uint32_t)(used + size);
}

void status_approximate(const char *what) {
    if (!reports_to || strstr(reports_to->approximated, what)) return;
    size_t used = strlen(reports_to->approximated);
    snprintf(reports_to->approximated + used, sizeof reports_to->approximated - used, "%s\n", what);
}

void stop_before_game_forks(void) {
    if (childs_status) return;
    childs_status = mmap(NULL, sizeof *childs_status, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (childs_status == MAP_FAILED) memory_exhausted();
}

void stop_in_games_child(void) {
    stop_reports_to(childs_status);
}

void stop_if_games_child_did(void) {
    if (childs_status && childs_status != reports_to && childs_status->stop == STOP_REFUSED)
        stop_refused("%s", childs_status->cause);
}
