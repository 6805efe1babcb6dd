#include "checks/displays/runner.h"

#include <math.h>

#include "run/budget.h"

/* In budgets. A probe that fitted in one is played again, and each batch up to three times. */
enum { CONFIRM_ALLOWANCE = 3 };

/* The check's effort is this long at the declared cost of a tick, and a share of what the budget
 * has above the default. */
static const double effort_seconds = 3;
enum { SURPLUS_DIVISOR = 10 };

/* What every probe on every display takes with a few buttons, and the most that is thinned. */
enum { FULL_TICKS = 250000, MOST_STRIDE = 3 };

uint64_t runner_effort(const display_runner *runner) {
    const level_context *level = runner->level;
    return budget_count(effort_seconds, level->game->traits.costs.tick) +
           level_surplus(level) / SURPLUS_DIVISOR;
}

size_t runner_stride(const display_runner *runner) {
    uint64_t stride = 1 + FULL_TICKS / (runner_effort(runner) + 1);
    return stride < MOST_STRIDE ? stride : MOST_STRIDE;
}

void runner_confirm(display_runner *runner) {
    uint64_t budget = level_budget(runner->level);
    if (budget > UINT32_MAX) budget = UINT32_MAX;
    runner->confirm_until = runner->result->ticks + CONFIRM_ALLOWANCE * budget;
    runner->confirming = true;
    runner->in_doubt = false;
    runner->state = RUNNER_GOING;
}

uint64_t runner_ticks_left(const display_runner *runner) {
    return runner->confirming ? runner->confirm_until - runner->result->ticks
                              : level_ticks_left(runner->level);
}

uint32_t runner_ticks(const display_runner *runner, double seconds) {
    return (uint32_t)fmax(1, round(seconds * runner->tick_hz));
}

void traces_free(trace *list, size_t count) {
    for (size_t i = 0; list && i < count; i++) LIST_FREE(&list[i].samples);
    free(list);
}

bool traces_agree(const trace *one, const trace *other) {
    return trace_difference(one, other) == SIZE_MAX &&
           LIST_LAST(&one->samples).ticks == LIST_LAST(&other->samples).ticks;
}

bool runner_trusts_resets(const display_runner *runner) {
    const level_context *level = runner->level;
    return level->game->traits.holds_all && level->examined && !level->distrust;
}

bool runner_can_hold_all(const display_runner *runner, start_mode start, launch *out) {
    const game_traits *traits = &runner->level->game->traits;
    *out = level_launch(runner->level, start);
    out->conditions.hold_all = traits->can_hold_all;
    return !runner->level->distrust && (traits->holds_all || traits->can_hold_all);
}

worker_end runner_record(const display_runner *runner, const display_run *run, double seconds,
                         struct result *result, trace *seen) {
    inputs script = {0};
    display_run whole = display_run_whole(run, &script);
    double ticks = fmin(ceil(seconds * runner->tick_hz), (double)inputs_ticks(&script));
    inputs_truncate(&script, (uint64_t)ticks);
    recording played;
    display_run_record(&runner->level->launch, runner->level->game, &whole, &played, seen);
    result->ticks += played.ticks;
    result_set_replay(result, &played.replay);
    worker_end end = played.worker;
    recording_free(&played);
    LIST_FREE(&script);
    return end;
}

static void judge_ending(display_runner *runner, display_run run, const worker_report *report) {
    struct result *result = runner->result;
    runner->state = RUNNER_JUDGED;
    if (crash_set_holds(&runner->level->launch.known_crashes, report->signature)) {
        result_judge(result, OUTCOME_SKIPPED, "stopped",
                     "a run meets the crash that is told above");
        return;
    }
    result_judge_ending(result, report->end == WORKER_DONE ? WORKER_FAULT : report->end,
                        report->cause ? report->cause : "the worker's answer was cut short");
    if (report->end == WORKER_REFUSED) runner->level->stopped_in = result->check;
    if (!worker_end_is_games_fault(report->end)) return;

    /* A replay draws once a frame, so a run through `tick` gets the display that draws as often. */
    if (run.display.hz == 0) run.display.hz = runner->tick_hz * (run.drawing == DRAW_TWICE ? 2 : 1);
    trace seen;
    bool again = runner_record(runner, &run, INFINITY, result, &seen) == report->end;
    display_text display = display_describe(&run.display);
    if (!seen.samples.count) { /* before any frame, so no display is to blame */
        runner->level->stopped_in = result->check;
    } else if (again) {
        const sample *last = &LIST_LAST(&seen.samples);
        result_judge(result, OUTCOME_FAIL, report->end == WORKER_HUNG ? "hang" : "crash",
                     "at %s, after %.2f s, %s", display.words, last->time, result->message);
        result->at = position_of_observation(&last->view);
    } else {
        result_note(result, "the same inputs did not do that at %s in a fresh process",
                    display.words);
    }
    LIST_FREE(&seen.samples);
}

/* Plays at least the first run, and returns how many finished. A death counts only in the first run
 * after a cold start, since a later one may be due to what earlier runs left behind. */
static size_t play_some(display_runner *runner, const display_run *runs, size_t count, trace *out) {
    if (runner->target) {
        *out = display_run_play(runner->target, runs, &runner->leads);
        return 1;
    }
    launch wanted = level_launch(runner->level, START_WARM);
    worker_report report = {0};
    size_t done = 0;
    if (!runner->confirming && runner_trusts_resets(runner) && warm_serves(&wanted))
        done = display_run_batch(&wanted, runs, count, out, &report);
    if (!done) {
        worker_report_free(&report);
        done = display_run_batch(&runner->level->launch, runs, count, out, &report);
    }
    if (!done) judge_ending(runner, *runs, &report);
    worker_report_free(&report);
    return done;
}

/* Ticks inside frames are counted as the game time that has passed. */
static trace *play(display_runner *runner, const display_run *runs, size_t count, bool shared) {
    uint64_t most = 0;
    for (const display_run *run = runs; run < runs + count; run++) {
        most += inputs_ticks(run->script);
        if (run == runs || !(shared || runner->target)) most += run->lead.ticks;
        if (run->display.hz == 0) continue;
        /* The last frame may end after the script does. */
        most += runner_ticks(runner,
                             2 * display_period(&run->display) + display_disruption(&run->display));
    }
    if (runner->state == RUNNER_GOING && most > runner_ticks_left(runner))
        runner->state = RUNNER_SPENT;

    trace *out = memory_new(count, sizeof *out);
    size_t done = 0;
    while (done < count && runner->state == RUNNER_GOING)
        done += play_some(runner, runs + done, shared ? count - done : 1, out + done);
    for (size_t i = 0; i < done; i++)
        runner->result->ticks +=
            (uint64_t)llround((LIST_LAST(&out[i].samples).time - out[i].spared) * runner->tick_hz);
    if (runner->state == RUNNER_GOING) return out;
    traces_free(out, count);
    return NULL;
}

trace *runner_play(display_runner *runner, const display_run *runs, size_t count) {
    bool *shared = runs->display.hz != 0 ? &runner->shares_frames : &runner->shares_ticks;
    trace *seen = play(runner, runs, count, *shared);
    if (!seen || !runner->confirming || !*shared || count == 1) return seen;
    trace *alone = play(runner, &runs[count - 1], 1, false);
    *shared = alone && traces_agree(alone, &seen[count - 1]);
    traces_free(alone, 1);
    if (*shared) return seen;
    traces_free(seen, count);
    return play(runner, runs, count, false);
}

static bool repeats(display_runner *runner, display_run run, bool shared) {
    display_run runs[] = {run, run, run};
    trace *seen = play(runner, runs, COUNT_OF(runs), shared);
    bool same = seen && traces_agree(&seen[0], &seen[1]) && traces_agree(&seen[0], &seen[2]);
    traces_free(seen, COUNT_OF(runs));
    return same;
}

static bool may_share(display_runner *runner, display_run run) {
    if (!repeats(runner, run, false) && runner->state == RUNNER_GOING) {
        runner->state = RUNNER_JUDGED;
        result_judge(runner->result, OUTCOME_UNKNOWN, "nondeterministic",
                     "the same inputs gave different runs through `%s` in fresh processes, so "
                     "displays cannot be compared; does it read a clock of its own?",
                     run.display.hz != 0 ? "frame" : "tick");
    }
    return repeats(runner, run, true);
}

void runner_test_sharing(display_runner *runner, const inputs *script) {
    display_run on_display = {.display = display_rows[ROW_144].display, .script = script};
    runner->shares_frames = may_share(runner, on_display);
    runner->shares_ticks = may_share(runner, (display_run){.script = script});
}
