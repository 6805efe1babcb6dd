#include "run/describe.h"

#include <string.h>

#include "run/machine.h"
#include "run/worker.h"

static void describe_job(struct target *target, const void *unused) {
    (void)unused;
    game_info game;
    target_describe(target, &game);
    text reply = {0};
    wire_put_game_info(&reply, &game);
    worker_reply(&reply);
    game_info_free(&game);
}

/* A failed assertion names its cause there, and a game that will not load gets no log. */
static const char *last_line(text *printed) {
    while (printed->count && LIST_LAST(printed) == '\n') printed->items[--printed->count] = '\0';
    if (!printed->count) return "";
    const char *line_end = strrchr(printed->items, '\n');
    return line_end ? line_end + 1 : printed->items;
}

bool describe_game(const struct project *project, game_info *out, struct error *error) {
    *out = (game_info){0};
    if (!machine_check_descriptors(error)) return false;
    if (!target_kind_of(project)->inspect(project, out, error)) return false;
    uint64_t build = out->build;
    worker_report report;
    text printed = {0};
    worker_run(&(launch){.project = project, .log = &printed, .keep_last_line = true}, describe_job,
               NULL, &report);
    bool ok = report.end == WORKER_DONE;
    if (ok) {
        wire in = wire_open(&report.reply);
        wire_get_game_info(&in, out);
        if (build) out->build = build;
    } else if (report.end == WORKER_REFUSED) {
        error_set(error, "%s", report.cause);
    } else {
        const char *said = last_line(&printed);
        /* An error is one line, so the backtrace joins it. */
        size_t first = strcspn(report.cause, "\n");
        for (char *end = report.cause; (end = strchr(end, '\n'));) *end = ' ';
        error_set(error, "%s: %.*s%s%.300s%s%s",
                  project->module ? project->module : project->target, (int)first, report.cause,
                  *said ? ", after printing: " : "", said, report.cause[first] ? ";" : "",
                  report.cause + first);
    }
    LIST_FREE(&printed);
    worker_report_free(&report);
    return ok;
}
