/* Runs a check's job or replay in a worker (level_work and level_record in checks/check.h). If the
 * game crashes or hangs there, that becomes the check's result, with a replay that shows it. */
#include <inttypes.h>
#include <string.h>

#include "checks/check.h"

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
    /* Time may have run out in shrinking, and the crash still needs its replay. */
    unsigned cuts = own_progress->cuts;
    bool was_finishing = own_progress->finishing;
    own_progress->finishing = true;
    recorder_play(&level->launch, level->game, &played, &again);
    own_progress->finishing = was_finishing;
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
    if (again.worker != report->end && own_progress->cuts == cuts)
        result_note(result, "the same inputs did not do that from a cold start, so it depends on "
                            "something outside the game's state, or on an entry other than tick");
    recording_free(&again);
    LIST_FREE(&played);
}

/* Skipping may be the cause of a death, and its guards move the columns of a stack. So the report
 * becomes that of the same inputs with drawing. False if the game lives through those. */
static bool dies_when_drawn(level_context *level, worker_report *report, struct result *result) {
    launch wanted = level->launch;
    wanted.log = NULL;
    recording drawn;
    recorder_play_steps(&wanted, level->game, &report->inputs, &drawn);
    result->ticks += drawn.ticks;
    bool dies = drawn.worker != WORKER_DONE && !is_known_crash(level, drawn.signature);
    if (dies) {
        free(report->cause);
        report->cause = string_copy(drawn.cause);
        report->end = drawn.worker;
        report->signature = drawn.signature;
        report->survivable = drawn.survivable;
    }
    recording_free(&drawn);
    return dies;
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
    } else if (wanted.skipped && report.end != WORKER_FAULT &&
               !dies_when_drawn(level, &report, result)) {
        level_needs_drawing(level, NULL);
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
