#include "checks/displays/stage.h"

#include <math.h>

uint32_t stage_ticks(const stage *self, double seconds) {
    return (uint32_t)fmax(1, round(seconds * self->tick_hz));
}

void traces_free(trace *list, size_t count) {
    for (size_t i = 0; list && i < count; i++) trace_free(&list[i]);
    free(list);
}

/* Returns how the worker ended, and in `*last` the last that was seen. */
static worker_end record(stage *self, const showing *shown, double seconds, struct result *result,
                         sample *last) {
    inputs script = {0};
    double ticks = fmin(ceil(seconds * self->tick_hz), (double)inputs_ticks(shown->script));
    inputs_add_slice(&script, shown->script, 0, (uint64_t)ticks);
    recording run;
    trace seen;
    showing_record(&self->level->launch, self->level->game,
                   &(showing){.display = shown->display, .script = &script}, &run, &seen);
    result->ticks += run.ticks;
    result_set_replay(result, &run.replay);
    if (seen.samples.count) *last = LIST_LAST(&seen.samples);
    worker_end end = run.worker;
    trace_free(&seen);
    recording_free(&run);
    LIST_FREE(&script);
    return end;
}

void stage_attach_replay(stage *self, const showing *shown, double seconds, struct result *result) {
    record(self, shown, seconds, result, &(sample){0});
}

static void judge_death(stage *self, showing shown, const worker_report *report) {
    struct result *result = self->result;
    bool by_ticks = shown.display.hz == 0;
    if (by_ticks) shown.display.hz = self->tick_hz * (shown.drawing == DRAW_TWICE ? 2 : 1);
    sample last = {.time = -1};
    bool again = record(self, &shown, INFINITY, result, &last) == report->end;
    const char *kind = report->end == WORKER_HUNG ? "hang" : "crash";
    display_text display = display_describe(&shown.display);
    if (last.time < 0) { /* before any frame, so no display is to blame */
        self->level->stopped_in = result->check;
        result_judge(result, OUTCOME_FAIL, kind, "%s", report->cause);
    } else if (again) {
        result_judge(result, OUTCOME_FAIL, kind, "at %s, after %.2f s, %s", display.words,
                     last.time, report->cause);
        result->at = sample_position(&last);
    } else {
        result_judge(result, OUTCOME_FAIL, kind, "%s", report->cause);
        result_note(result, "the same inputs did not do that at %s in a fresh process",
                    display.words);
    }
}

static void judge_trouble(stage *self, const showing *shown, const worker_report *report) {
    self->stopped = true;
    if (report->end == WORKER_CRASHED || report->end == WORKER_HUNG) {
        judge_death(self, *shown, report);
    } else if (report->end == WORKER_REFUSED) {
        self->level->stopped_in = self->result->check;
        result_judge(self->result, OUTCOME_UNKNOWN, KIND_REFUSED, "%s", report->cause);
    } else {
        result_judge(self->result, OUTCOME_UNKNOWN,
                     report->end == WORKER_OUT_OF_MEMORY ? "memory" : "error", "%s",
                     report->cause ? report->cause : "the worker's answer was cut short");
    }
}

/* Returns how many finished. Trouble counts only in a process's first showing, since a later one
 * may owe it to what the earlier ones left behind. */
static size_t play_together(stage *self, const showing *list, size_t count, trace *out) {
    worker_report report;
    size_t done = showings_play(&self->level->launch, list, count, out, &report);
    for (size_t i = 0; i < done; i++)
        self->result->ticks += (uint64_t)llround(LIST_LAST(&out[i].samples).time * self->tick_hz);
    if (!done) judge_trouble(self, list, &report);
    worker_report_free(&report);
    return done;
}

static trace *play(stage *self, const showing *list, size_t count, bool shared) {
    trace *out = memory_new(count, sizeof *out);
    for (size_t done = 0; done < count && !self->stopped;)
        done += play_together(self, list + done, shared ? count - done : 1, out + done);
    if (!self->stopped) return out;
    traces_free(out, count);
    return NULL;
}

static bool traces_agree(const trace *one, const trace *other) {
    return trace_difference(one, other) == SIZE_MAX &&
           LIST_LAST(&one->samples).ticks == LIST_LAST(&other->samples).ticks;
}

trace *stage_play(stage *self, const showing *list, size_t count) {
    bool *shared = list->display.hz != 0 ? &self->shares_frames : &self->shares_ticks;
    trace *seen = play(self, list, count, *shared);
    if (!seen || !self->wary || !*shared || count == 1) return seen;
    trace *alone = play(self, &list[count - 1], 1, false);
    *shared = alone && traces_agree(alone, &seen[count - 1]);
    traces_free(alone, 1);
    if (*shared) return seen;
    traces_free(seen, count);
    return play(self, list, count, false);
}

static bool repeats(stage *self, showing shown, bool shared) {
    showing list[] = {shown, shown, shown};
    trace *seen = play(self, list, COUNT_OF(list), shared);
    bool same = seen && traces_agree(&seen[0], &seen[1]) && traces_agree(&seen[0], &seen[2]);
    traces_free(seen, COUNT_OF(list));
    return same;
}

/* Returns whether such showings may share a process. */
static bool rehearse(stage *self, showing shown) {
    if (!repeats(self, shown, false) && !self->stopped) {
        self->stopped = true;
        result_judge(self->result, OUTCOME_UNKNOWN, "nondeterministic",
                     "the same inputs gave different runs through `%s` in fresh processes, so "
                     "displays cannot be compared; does it read a clock of its own?",
                     shown.display.hz != 0 ? "frame" : "tick");
    }
    return repeats(self, shown, true);
}

void stage_rehearse(stage *self, const inputs *script) {
    self->shares_frames =
        rehearse(self, (showing){.display = display_rows[ROW_144].display, .script = script});
    self->shares_ticks = rehearse(self, (showing){.script = script});
}
