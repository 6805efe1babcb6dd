#include "checks/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "run/budget.h"
#include "search/route/shorten.h"

enum {
    SHRINK_DIVISOR = 32,      /* of the time that the default budget takes */
    MOST_SHRINK_SECONDS = 13, /* at the declared costs */
    MOST_SHRINK_TRIES = 300,
    MOST_SURPLUS = 19, /* default budgets */
    FEW_RUNS = 4       /* which edits alone can shrink */
};

static const double warm_start_ns = 1e6; /* a worker of its own, beside the restore */

/* How much of a route's end to leave alone when shortening the way there, in the order tried. */
static const double kept_seconds[] = {0.02, 1};

void level_recall_route(level_context *level) {
    if (!level->route.count && level->saved) replay_inputs(level->saved, &level->route);
    if (!input_set_allows(level->inputs, &level->route)) level->route.count = 0;
}

void level_hand_over(const level_context *level, text *out) {
    uint64_t vouched = level->launch.warm ? level->launch.warm->vouched : 0;
    WIRE_PUT(out, vouched);
    WIRE_PUT(out, level->launch.known_crashes);
    wire_put_string(out, level->stopped_in ? level->stopped_in : "");
    WIRE_PUT(out, level->stopped_by);
    WIRE_PUT(out, level->finished);
    wire_put_inputs(out, &level->route);
    wire_put_string(out, level->confirmed ? level->confirmed : "");
    WIRE_PUT(out, level->examined);
    wire_put_string(out, level->distrust ? level->distrust : "");
    if (level->coverage.count) text_add(out, level->coverage.items, level->coverage.count);
}

/* NULL for an empty string. */
static char *get_optional(wire *in) {
    char *string = wire_get_string(in);
    if (*string) return string;
    free(string);
    return NULL;
}

void level_take_over(level_context *level, const text *handed) {
    wire in = wire_open(handed);
    uint64_t vouched;
    WIRE_GET(&in, vouched);
    if (level->launch.warm) level->launch.warm->vouched = vouched;
    WIRE_GET(&in, level->launch.known_crashes);
    char *stopped_in = get_optional(&in);
    if (stopped_in)
        level->stopped_in =
            strcmp(stopped_in, doctor_check.name) == 0 ? doctor_check.name : reach_check.name;
    free(stopped_in);
    WIRE_GET(&in, level->stopped_by);
    WIRE_GET(&in, level->finished);
    wire_get_inputs(&in, &level->route);
    level->confirmed = get_optional(&in);
    WIRE_GET(&in, level->examined);
    level->distrust = get_optional(&in);
    if (in.left) text_add(&level->coverage, in.next, in.left);
}

launch level_launch(const level_context *level, start_mode start) {
    launch wanted = level->launch;
    wanted.start = start;
    return wanted;
}

bool level_resume(level_context *level) {
    crash_set *known = &level->launch.known_crashes;
    uint64_t signature = level->stopped_by;
    level->stopped_by = 0;
    if (!level->stopped_in || !signature || crash_set_holds(known, signature)) return false;
    known->signatures[known->count++] = signature;
    /* An examination that a crash cut short says nothing about the game's determinism. */
    if (level->distrust && strcmp(level->stopped_in, doctor_check.name) == 0) {
        level->examined = false;
        free(level->distrust);
        level->distrust = NULL;
    }
    level->stopped_in = NULL;
    return true;
}

static bool is_known_crash(const level_context *level, uint64_t signature) {
    return crash_set_holds(&level->launch.known_crashes, signature);
}

/* `survivable` is the signature of a crash that is, or else 0. */
static void judge_trouble(level_context *level, worker_end end, const char *cause,
                          uint64_t survivable, struct result *result) {
    result_judge_ending(result, end, cause);
    level->stopped_by = survivable;
    if (end == WORKER_REFUSED || worker_end_is_games_fault(end)) level->stopped_in = result->check;
}

typedef struct shrinking {
    const level_context *level;
    shrinker shrinker;
    shrink_test *test;
    void *context;
    double kept_seconds;
} shrinking;

static bool test_within_budget(void *context, inputs *trial) {
    shrinking *self = context;
    if (inputs_ticks(trial) <= level_ticks_left(self->level))
        return self->test(self->context, trial);
    self->shrinker.tries = 0;
    return false;
}

static void approach_job(struct target *target, const void *context) {
    const shrinking *self = context;
    stepper_options options = level_search_options(self->level).stepper;
    options.budget /= 2; /* the rest is for the tries */
    struct stepper stepper;
    stepper_open(&stepper, target, &options);
    stepper_calibrate(&stepper);
    shorten_approach(&stepper, self->kept_seconds, self->shrinker.route);
    text reply = {0};
    wire_put_inputs(&reply, self->shrinker.route);
    worker_reply(&reply);
    stepper_close(&stepper);
}

/* Blind edits seldom get past a pit, and the search's own shortening does. Its snapshots may be of
 * no use with this game, but whatever it gives is tested like any other edit. */
static bool try_shorter_approach(shrinking *self, struct result *result) {
    launch wanted = level_launch(self->level, START_SEARCH);
    wanted.conditions.hold_all = self->level->game->traits.can_hold_all;
    wanted.log = NULL;
    worker_report report;
    worker_run(&wanted, approach_job, self, &report);
    result->ticks += report.ticks;
    wire in = wire_open(&report.reply);
    inputs better = {0};
    if (report.end == WORKER_DONE) wire_get_inputs(&in, &better);
    worker_report_free(&report);
    return better.count && shrink_try(&self->shrinker, better);
}

void level_shrink(const level_context *level, start_mode start, inputs *route, shrink_test *test,
                  void *context, struct result *result) {
    const target_costs *costs = &level->game->traits.costs;
    launch wanted = level_launch(level, start);
    double each = (warm_serves(&wanted) ? warm_start_ns + costs->restore : costs->start) +
                  (double)inputs_ticks(route) * costs->tick;
    double time = (double)budget_default(costs) * costs->tick / SHRINK_DIVISOR;
    time = fmin(time, MOST_SHRINK_SECONDS * 1e9);
    unsigned tries = (unsigned)fmin(time / each, MOST_SHRINK_TRIES);
    shrinking self = {
        level, {route, level->inputs, test_within_budget, &self, tries}, test, context, 0};
    shrink_to_one_button(&self.shrinker);
    for (size_t i = 0; i < COUNT_OF(kept_seconds); i++) {
        self.kept_seconds = kept_seconds[i];
        if (!self.shrinker.tries || route->count <= FEW_RUNS || try_shorter_approach(&self, result))
            break;
    }
    shrink_stretches(&self.shrinker);
}

typedef struct crash_test {
    const level_context *level;
    const worker_report *crash;
    struct result *result;
} crash_test;

static bool still_crashes(void *context, inputs *trial) {
    const crash_test *self = context;
    launch wanted = self->level->launch;
    wanted.log = NULL;
    wanted.brief = true;
    recording run;
    recorder_play_steps(&wanted, self->level->game, trial, &run);
    self->result->ticks += run.ticks;
    bool same = run.worker == WORKER_CRASHED && run.signature == self->crash->signature &&
                (run.signature || strncmp(run.cause, self->crash->cause, strlen(run.cause)) == 0);
    if (same) inputs_truncate(trial, run.ticks);
    recording_free(&run);
    return same;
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
    /* The words are those of the replay, whose values and callers may differ after shrinking. */
    bool same = again.worker == report->end && again.signature == report->signature;
    judge_trouble(level, report->end, same ? again.cause : report->cause,
                  report->survivable ? report->signature : 0, result);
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
    } else if (!worker_end_is_games_fault(report.end)) {
        judge_trouble(level, report.end, report.cause, 0, result);
    } else if (report.survivable && is_known_crash(level, report.signature)) {
        result_judge(result, OUTCOME_UNKNOWN, "stopped",
                     "not settled, because the crash above came again outside a tick");
        level->stopped_in = result->check;
    } else {
        /* Each try that crashes loses its instance, so all are cold. A hang is left as it is, since
         * each try would take hang_seconds. */
        crash_test asked = {level, &report, result};
        if (report.end == WORKER_CRASHED && report.inputs.count &&
            inputs_ticks(&report.inputs) <= level_ticks_left(level) &&
            still_crashes(&asked, &report.inputs))
            level_shrink(level, START_COLD, &report.inputs, still_crashes, &asked, result);
        record_fatal_inputs(level, &report, result);
    }
    worker_report_free(&report);
    return done;
}

/* If `played` is the confirmed route, reads its replay into `*out`. */
static bool recall_confirmed(const level_context *level, const inputs *played, replay *out) {
    if (!level->confirmed) return false;
    struct error error;
    inputs won = {0};
    if (replay_parse(level->name, level->confirmed, strlen(level->confirmed), out, &error) &&
        replay_bind(out, level->name, &level->game->buttons, &error))
        replay_inputs(out, &won);
    bool same = won.count && won.count == played->count &&
                memcmp(won.items, played->items, won.count * sizeof *won.items) == 0;
    if (!same) replay_free(out);
    LIST_FREE(&won);
    return same;
}

bool level_record(level_context *level, start_mode start, const inputs *played, replay *out,
                  struct result *result) {
    if (recall_confirmed(level, played, out)) {
        result_set_replay(result, out);
        return true;
    }
    recording run;
    launch wanted = level_launch(level, start);
    recorder_play(&wanted, level->game, played, &run);
    result->ticks += run.ticks;
    bool done = run.worker == WORKER_DONE || is_known_crash(level, run.signature);
    if (!done)
        judge_trouble(level, run.worker, run.cause, run.survivable ? run.signature : 0, result);
    if (done || result->outcome == OUTCOME_FAIL) result_set_replay(result, &run.replay);
    if (!done) result->at = position_at_end(&run.replay);
    if (done && run.replay.end == REPLAY_WON && !warm_serves(&wanted)) {
        free(level->confirmed);
        level->confirmed = string_copy(result->replay_text);
    }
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

uint64_t level_surplus(const level_context *level) {
    uint64_t effort = level_effort(level), surplus = level_budget(level) - effort;
    return surplus < MOST_SURPLUS * effort ? surplus : MOST_SURPLUS * effort;
}

search_options level_search_options(const level_context *level) {
    return (search_options){.stepper = {.masks = level->inputs->masks.items,
                                        .mask_count = level->inputs->masks.count,
                                        .seed = level->project->seed,
                                        .budget = level_ticks_left(level),
                                        .wait_seconds = level->project->wait_seconds},
                            .memory_bytes = (size_t)level->project->memory_mb << 20,
                            .unit = level->project->unit};
}

static void search_job(struct target *target, const void *context) {
    search_result found;
    search_options options = *(const search_options *)context;
    options.in_islands = true;
    if (own_progress->searching) options.stepper.best = &own_progress->best;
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
    if (own_progress->searching && !progress_must_stop()) best_forget(&own_progress->best);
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
