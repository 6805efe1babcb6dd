#include "run/describe.h"

#include <string.h>

#include "run/machine.h"
#include "run/worker.h"

/* The description is sent first. A game that dies while it is weighed keeps its kind's costs, and
 * the checks then report that death. */
static void describe_job(struct target *target, const void *context) {
    const struct project *project = context;
    game_info game;
    target_describe(target, &game);
    text reply = {0};
    wire_put_game_info(&reply, &game);
    worker_reply(&reply);
    const string_list *levels = project->levels.count ? &project->levels : &game.levels;
    if (levels->count)
        target_weigh(target, &(target_options){.project = project,
                                               .level = levels->items[0],
                                               .settings = &game.defaults,
                                               .defaults = &game.defaults});
    WIRE_PUT(&reply, *target_traits(target));
    worker_reply(&reply);
    game_info_free(&game);
}

/* In a worker of its own, since the game is edited to find what can be skipped, and whatever goes
 * wrong there only means that nothing is. Most ticks will skip, so the costs are of those. */
static void weigh_without_drawing(const struct project *project, game_traits *traits) {
    worker_report report;
    worker_run(&(launch){.project = project, .skipped = &(function_set){0}}, describe_job, project,
               &report);
    if (report.end == WORKER_DONE) {
        wire in = wire_open(&report.reply);
        game_info again = {0};
        wire_get_game_info(&in, &again);
        WIRE_GET(&in, again.traits);
        again.traits.costs.draw = traits->costs.draw;
        if (again.traits.skippable.count) *traits = again.traits;
        game_info_free(&again);
    }
    worker_report_free(&report);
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
               project, &report);
    bool ok = report.reply.count > 0;
    if (ok) {
        wire in = wire_open(&report.reply);
        wire_get_game_info(&in, out);
        if (in.left) WIRE_GET(&in, out->traits);
        if (out->traits.ticks_draw_slowly) weigh_without_drawing(project, &out->traits);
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
