#include "trial.h"

#include <stdio.h>
#include <string.h>

#include "base/wire.h"
#include "run/describe.h"
#include "run/worker.h"
#include "target/game_info.h"

typedef struct job {
    const trial *wanted;
    search_options options;
    struct target *target;
    outcome seen;
} job;

static bool measure_and_test_win(void *context, const fh_view *view) {
    job *self = context;
    size_t bytes = store_bytes(self->target);
    if (bytes > self->seen.peak_bytes) self->seen.peak_bytes = bytes;
    return view->status == FH_WON;
}

static void search_job(struct target *target, const void *context) {
    job self = *(const job *)context;
    self.target = target;
    if (self.wanted->memory_bytes)
        self.options.stepper.goal = (goal_predicate){measure_and_test_win, &self};
    if (self.wanted->instead) {
        self.wanted->instead(target, &self.options, &self.seen);
    } else {
        search_result result;
        search_run(target, &self.options, &result);
        self.seen.verdict = result.verdict;
        self.seen.ticks = target_ticks(target);
        self.seen.route_wins = target_play(target, &result.route)->status == FH_WON;
        self.seen.route_hash =
            hash_bytes(result.route.items, result.route.count * sizeof(input_run));
        search_result_free(&result);
    }
    text reply = {0};
    WIRE_PUT(&reply, self.seen);
    worker_reply(&reply);
}

static void require(bool ok, const char *why) {
    if (ok) return;
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

static settings parse_settings(const char *typed) {
    settings parsed = {0};
    struct error error;
    char *copy = string_copy(typed ? typed : "");
    for (char *rest = copy, *word; (word = strsep(&rest, " "));)
        require(!*word || settings_parse(&parsed, word, &error), error.message);
    free(copy);
    return parsed;
}

static outcome run_worker(const launch *level, const job *work) {
    worker_report report;
    worker_run(level, search_job, work, &report);
    require(report.end == WORKER_DONE, report.cause);
    outcome seen;
    wire in = wire_open(&report.reply);
    WIRE_GET(&in, seen);
    worker_report_free(&report);
    return seen;
}

outcome trial_run(const trial *wanted) {
    struct project project;
    game_info game;
    input_set set;
    struct error error;
    settings changes = parse_settings(wanted->settings), values = {0};
    require(project_open(wanted->target, &project, &error) &&
                describe_game(&project, &game, &error) &&
                game_info_settings(&game, &changes, &values, &error) &&
                input_set_make(&project, &game.buttons, &set, &error),
            error.message);
    launch level = {
        .project = &project, .level = wanted->level, .seed = wanted->seed, .settings = &values};
    search_options options = {
        .stepper = {.masks = set.masks.items,
                    .mask_count = set.masks.count,
                    .seed = wanted->seed,
                    .budget = wanted->budget ? wanted->budget : 200000000,
                    .wait_seconds =
                        wanted->wait_seconds > 0 ? wanted->wait_seconds : project.wait_seconds},
        .memory_bytes = wanted->memory_bytes ? wanted->memory_bytes : project.memory_mb << 20,
        .unit = "px",
        .in_islands = true};
    outcome seen = run_worker(&level, &(job){wanted, .options = options});
    settings_free(&changes);
    settings_free(&values);
    input_set_free(&set);
    game_info_free(&game);
    project_free(&project);
    return seen;
}

const char *trial_verdict_name(verdict reached) {
    static const char *const names[] = {[VERDICT_BUDGET] = "out of ticks",
                                        [VERDICT_MEMORY] = "out of memory",
                                        [VERDICT_FOUND] = "found",
                                        [VERDICT_EXHAUSTED] = "impossible",
                                        [VERDICT_STALLED] = "blocked"};
    return names[reached];
}
