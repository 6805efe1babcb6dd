#include "trial.h"

#include <stdio.h>
#include <string.h>

#include "base/wire.h"
#include "host/game_info.h"
#include "host/worker.h"

static bool wins(host *running, const inputs *route) {
    const fh_view *view = host_observe(running);
    for (size_t i = 0; i < route->count; i++)
        for (uint32_t tick = 0; tick < route->items[i].ticks && view->status == FH_PLAYING; tick++)
            view = host_step(running, route->items[i].held);
    return view->status == FH_WON;
}

static void search_job(host *running, const void *options) {
    search_result result;
    search_run(running, options, &result);
    outcome seen = {.verdict = result.verdict, .ticks = host_ticks(running)};
    seen.route_wins = wins(running, &result.route);
    seen.route_hash = hash_bytes(result.route.items, result.route.count * sizeof(input_run));
    search_result_free(&result);
    text reply = {0};
    WIRE_PUT(&reply, seen);
    worker_reply(&reply);
}

static void require(bool ok, const char *why) {
    if (ok) return;
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

static settings parse_settings(const char *typed) {
    settings parsed = {0};
    error why;
    char *copy = string_copy(typed ? typed : "");
    for (char *rest = copy, *word; (word = strsep(&rest, " "));)
        require(!*word || settings_parse(&parsed, word, &why), why.message);
    free(copy);
    return parsed;
}

static outcome run_worker(const launch *level, const search_options *options) {
    worker_report report;
    worker_run(level, search_job, options, &report);
    require(report.end == WORKER_DONE, report.cause);
    outcome seen;
    wire in = wire_open(&report.reply);
    WIRE_GET(&in, seen);
    worker_report_free(&report);
    return seen;
}

outcome trial_run(const trial *wanted) {
    project opened;
    game_info game;
    input_set set;
    error why;
    settings changes = parse_settings(wanted->settings), values = {0};
    require(project_open(wanted->target, &opened, &why) && game_info_read(&opened, &game, &why) &&
                game_info_settings(&game, &changes, &values, &why) &&
                input_set_make(&opened, &game.buttons, &set, &why),
            why.message);
    launch level = {
        .project = &opened, .level = wanted->level, .seed = wanted->seed, .settings = &values};
    search_options options = {
        .walk = {.masks = set.masks.items,
                 .mask_count = set.masks.count,
                 .seed = wanted->seed,
                 .budget = wanted->budget ? wanted->budget : 200000000,
                 .wait_seconds =
                     wanted->wait_seconds > 0 ? wanted->wait_seconds : opened.wait_seconds},
        .memory_bytes = wanted->memory_bytes ? wanted->memory_bytes : opened.memory_mb << 20,
        .unit = "px",
        .in_lanes = true};
    outcome seen = run_worker(&level, &options);
    settings_free(&changes);
    settings_free(&values);
    input_set_free(&set);
    game_info_free(&game);
    project_free(&opened);
    return seen;
}

const char *trial_verdict_name(verdict reached) {
    static const char *const names[] = {[VERDICT_BUDGET] = "out of ticks",
                                        [VERDICT_MEMORY] = "out of memory",
                                        [VERDICT_FOUND] = "found",
                                        [VERDICT_EXHAUSTED] = "impossible",
                                        [VERDICT_DRY] = "blocked"};
    return names[reached];
}
