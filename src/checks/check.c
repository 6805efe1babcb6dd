#include "checks/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "run/budget.h"
#include "search/route/shrink.h"

void level_recall_route(level_context *level) {
    if (!level->route.count && level->saved) replay_inputs(level->saved, &level->route);
    if (!input_set_allows(level->inputs, &level->route)) level->route.count = 0;
}

launch level_launch(const level_context *level, start_mode start) {
    launch wanted = level->launch;
    wanted.start = start;
    return wanted;
}

static void judge_trouble(level_context *level, worker_end end, const char *cause,
                          struct result *result) {
    result_judge_ending(result, end, cause);
    if (end == WORKER_REFUSED || worker_end_is_games_fault(end)) level->stopped_in = result->check;
}

typedef struct crash_test {
    const level_context *level;
    const char *cause;
    struct result *result;
} crash_test;

static bool still_crashes(void *context, inputs *trial) {
    const crash_test *self = context;
    launch wanted = self->level->launch;
    wanted.log = NULL;
    recording run;
    recorder_play_steps(&wanted, self->level->game, trial, &run);
    self->result->ticks += run.ticks;
    bool same = run.worker == WORKER_CRASHED && strcmp(run.cause, self->cause) == 0;
    if (same) inputs_truncate(trial, run.ticks);
    recording_free(&run);
    return same;
}

/* A hang is left as it is, since each try would take hang_seconds. */
static void shrink_crash(const level_context *level, worker_report *report, struct result *result) {
    crash_test asked = {level, report->cause, result};
    if (report->end == WORKER_CRASHED && report->inputs.count &&
        still_crashes(&asked, &report->inputs))
        shrink(level, &report->inputs, still_crashes, &asked, level_shrink_tries(level), result);
}

/* The last tick gets a step of its own, so that the replay knows where the player was before it. */
static void record_fatal_inputs(level_context *level, const worker_report *report,
                                struct result *result) {
    uint64_t ticks = inputs_ticks(&report->inputs);
    inputs played = {0};
    if (ticks) {
        inputs_add_slice(&played, &report->inputs, 0, ticks - 1);
        LIST_PUSH(&played, (input_run){LIST_LAST(&report->inputs).held, 1});
    }
    recording again;
    recorder_play(&level->launch, level->game, &played, &again);
    result->ticks += again.ticks;
    result->at = position_at_end(&again.replay);
    result_set_replay(result, &again.replay);
    if (ticks) {
        char *where = position_describe(result->at);
        result_note(result, "that was on tick %" PRIu64 "%s%s", ticks,
                    result->at.known ? ", with the player at " : "", result->at.known ? where : "");
        free(where);
    }
    if (again.worker != report->end)
        result_note(result, "the same inputs did not do that from a cold start, so it depends on "
                            "something outside the game's state, or on an entry other than tick");
    recording_free(&again);
    LIST_FREE(&played);
}

bool level_work(level_context *level, start_mode start, worker_job *job, const void *context,
                text *reply, struct result *result) {
    worker_report report;
    launch wanted = level_launch(level, start);
    worker_run(&wanted, job, context, &report);
    result->ticks += report.ticks;
    bool done = report.end == WORKER_DONE;
    if (done) {
        *reply = report.reply;
        report.reply = (text){0};
    } else {
        judge_trouble(level, report.end, report.cause, result);
        shrink_crash(level, &report, result);
        if (result->outcome == OUTCOME_FAIL) record_fatal_inputs(level, &report, result);
    }
    worker_report_free(&report);
    return done;
}

bool level_record(level_context *level, start_mode start, const inputs *played, replay *out,
                  struct result *result) {
    recording run;
    launch wanted = level_launch(level, start);
    recorder_play(&wanted, level->game, played, &run);
    result->ticks += run.ticks;
    bool done = run.worker == WORKER_DONE;
    if (!done) judge_trouble(level, run.worker, run.cause, result);
    if (done || result->outcome == OUTCOME_FAIL) result_set_replay(result, &run.replay);
    if (!done) result->at = position_at_end(&run.replay);
    *out = run.replay;
    free(run.cause);
    return done;
}

uint64_t level_budget(const level_context *level) {
    uint64_t chosen = level->project->budget;
    return chosen ? chosen : budget_default(&level->game->traits.costs);
}

uint64_t level_ticks_left(const level_context *level) {
    uint64_t budget = level_budget(level), spent = 0;
    for (size_t i = level->first_result; level->results && i < level->results->count; i++)
        spent += level->results->items[i]->ticks;
    return spent < budget ? budget - spent : 0;
}

uint64_t level_effort(const level_context *level) {
    uint64_t usual = budget_default(&level->game->traits.costs), chosen = level_budget(level);
    return chosen < usual ? chosen : usual;
}

unsigned level_shrink_tries(const level_context *level) {
    return (unsigned)(sqrt((double)level_effort(level)) / 50);
}

search_options level_search_options(const level_context *level) {
    return (search_options){.stepper = {.masks = level->inputs->masks.items,
                                        .mask_count = level->inputs->masks.count,
                                        .seed = level->project->seed,
                                        .budget = level_budget(level),
                                        .wait_seconds = level->project->wait_seconds},
                            .memory_bytes = (size_t)level->project->memory_mb << 20,
                            .unit = level->project->unit};
}

static void search_job(struct target *target, const void *context) {
    search_result found;
    search_options options = *(const search_options *)context;
    options.in_islands = true;
    search_run(target, &options, &found);
    text reply = {0};
    wire_put_search_result(&reply, &found);
    worker_reply(&reply);
    search_result_free(&found);
}

bool level_search(level_context *level, const search_options *options, search_result *out,
                  struct result *result) {
    *out = (search_result){0};
    text reply = {0};
    if (!level_work(level, START_SEARCH, search_job, options, &reply, result)) return false;
    wire in = wire_open(&reply);
    wire_get_search_result(&in, out);
    LIST_FREE(&reply);
    return true;
}

number_text level_seconds(const level_context *level, uint64_t ticks) {
    number_text shown;
    double seconds = (double)ticks / level->game->traits.tick_hz;
    snprintf(shown.digits, sizeof shown.digits, "%.*f s", seconds < 10 ? 2 : 1, seconds);
    return shown;
}
