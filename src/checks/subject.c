#include "checks/subject.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "checks/patrol.h"
#include "checks/shrink.h"

void subject_free(subject *self) {
    patrol_free(self->patrol);
    LIST_FREE(&self->route);
    free(self->distrust);
}

void subject_recall_route(subject *self) {
    if (!self->route.count && self->level->saved) replay_inputs(self->level->saved, &self->route);
    if (!input_set_allows(&self->setup->inputs, &self->route)) self->route.count = 0;
}

position position_of_view(const fh_view *view) {
    const fh_box *box = &view->player;
    bool known = isfinite(box->x) && isfinite(box->y);
    return known ? (position){true, box->x, box->y, view->room} : (position){0};
}

position position_at_end(const replay *recorded) {
    for (size_t i = recorded->steps.count; i--;) {
        const replay_step *step = &recorded->steps.items[i];
        if (step->placed) return (position){true, step->x, step->y, step->room};
    }
    return (position){0};
}

static void judge_trouble(subject *self, worker_end end, const char *cause, result *made) {
    if (end == WORKER_OUT_OF_MEMORY) {
        result_judge(made, OUTCOME_UNKNOWN, "memory", "%s", cause);
        return;
    }
    self->stopped_in = made->check;
    if (end == WORKER_REFUSED) {
        result_judge(made, OUTCOME_UNKNOWN, KIND_REFUSED, "%s", cause);
    } else {
        size_t first = strcspn(cause, "\n");
        result_judge(made, OUTCOME_FAIL, end == WORKER_HUNG ? "hang" : "crash", "%.*s", (int)first,
                     cause);
        for (const char *line = cause + first; *line && line[1];
             line += 1 + strcspn(line + 1, "\n"))
            result_note(made, "%.*s", (int)strcspn(line + 1, "\n"), line + 1);
    }
}

typedef struct inquest {
    const subject *level;
    const char *cause;
    result *made;
} inquest;

static bool still_crashes(void *context, inputs *trial) {
    const inquest *self = context;
    launch wanted = self->level->launch;
    wanted.log = NULL;
    recording run;
    recorder_play_steps(&wanted, &self->level->setup->game, trial, &run);
    self->made->ticks += run.ticks;
    bool same = run.worker == WORKER_CRASHED && strcmp(run.cause, self->cause) == 0;
    if (same) inputs_truncate(trial, run.ticks);
    recording_free(&run);
    return same;
}

/* A hang is left as it is, since each try would take hang_seconds. */
static void shrink_crash(const subject *self, worker_report *report, result *made) {
    inquest asked = {self, report->cause, made};
    if (report->end == WORKER_CRASHED && report->inputs.count &&
        still_crashes(&asked, &report->inputs))
        shrink(self, &report->inputs, still_crashes, &asked, subject_shrink_tries(self), made);
}

/* The last tick gets a step of its own, so that the replay knows where the player was before it. */
static void record_fatal_inputs(subject *self, const worker_report *report, result *made) {
    uint64_t ticks = inputs_ticks(&report->inputs);
    inputs played = {0};
    if (ticks) {
        inputs_add_slice(&played, &report->inputs, 0, ticks - 1);
        LIST_PUSH(&played, (input_run){LIST_LAST(&report->inputs).held, 1});
    }
    recording again;
    recorder_play(&self->launch, &self->setup->game, &played, &again);
    made->ticks += again.ticks;
    made->at = position_at_end(&again.replay);
    result_set_replay(made, &again.replay);
    if (ticks) {
        char *where = position_describe(made->at);
        result_note(made, "that was on tick %" PRIu64 "%s%s", ticks,
                    made->at.known ? ", with the player at " : "", made->at.known ? where : "");
        free(where);
    }
    if (again.worker != report->end)
        result_note(made, "the same inputs did not do that in a fresh process, so it depends on "
                          "something outside the game's state, or on an entry other than tick");
    recording_free(&again);
    LIST_FREE(&played);
}

bool subject_work(subject *self, worker_job *job, const void *context, text *reply, result *made) {
    worker_report report;
    worker_run(&self->launch, job, context, &report);
    made->ticks += report.ticks;
    bool done = report.end == WORKER_DONE;
    if (done) {
        *reply = report.reply;
        report.reply = (text){0};
    } else {
        judge_trouble(self, report.end, report.cause, made);
        shrink_crash(self, &report, made);
        if (made->outcome == OUTCOME_FAIL) record_fatal_inputs(self, &report, made);
    }
    worker_report_free(&report);
    return done;
}

bool subject_record(subject *self, const inputs *played, replay *out, result *made) {
    recording run;
    recorder_play(&self->launch, &self->setup->game, played, &run);
    made->ticks += run.ticks;
    bool done = run.worker == WORKER_DONE;
    if (!done) judge_trouble(self, run.worker, run.cause, made);
    if (done || made->outcome == OUTCOME_FAIL) result_set_replay(made, &run.replay);
    if (!done) made->at = position_at_end(&run.replay);
    *out = run.replay;
    free(run.cause);
    return done;
}

uint64_t subject_effort(const subject *self) {
    uint64_t usual = setup_default_budget(self->setup), chosen = setup_budget(self->setup);
    return chosen < usual ? chosen : usual;
}

unsigned subject_shrink_tries(const subject *self) {
    return (unsigned)(sqrt((double)subject_effort(self)) / 50);
}

search_options subject_search_options(const subject *self) {
    const setup *ready = self->setup;
    return (search_options){.walk = {.masks = ready->inputs.masks.items,
                                     .mask_count = ready->inputs.masks.count,
                                     .seed = ready->project.seed,
                                     .budget = setup_budget(ready),
                                     .wait_seconds = ready->project.wait_seconds},
                            .memory_bytes = (size_t)ready->project.memory_mb << 20,
                            .unit = ready->project.unit};
}

static void search_job(host *running, const void *context) {
    search_result found;
    search_options options = *(const search_options *)context;
    options.in_lanes = true;
    search_run(running, &options, &found);
    text reply = {0};
    wire_put_search_result(&reply, &found);
    worker_reply(&reply);
    search_result_free(&found);
}

bool subject_search(subject *self, const search_options *options, search_result *out,
                    result *made) {
    *out = (search_result){0};
    text reply = {0};
    if (!subject_work(self, search_job, options, &reply, made)) return false;
    wire in = wire_open(&reply);
    wire_get_search_result(&in, out);
    LIST_FREE(&reply);
    return true;
}

char *position_describe(position at) {
    text out = {0};
    text_printf(&out, "(%s, %s)", number_rounded(at.x).digits, number_rounded(at.y).digits);
    if (at.room) text_printf(&out, " in room %" PRIu32, at.room);
    return text_take(&out);
}

number_text subject_seconds(const subject *self, uint64_t ticks) {
    number_text shown;
    double seconds = (double)ticks / self->setup->game.traits.tick_hz;
    snprintf(shown.digits, sizeof shown.digits, "%.*f s", seconds < 10 ? 2 : 1, seconds);
    return shown;
}
