/* Is the game the same on every display? Its own `frame` and `draw` run on simulated displays, and
 * are compared with what its `tick` makes of the same inputs. docs/displays.md has the method.
 *
 * Most levels pass, so the probes are first screened in a single worker, under snapshots that hold
 * all of the game. From the first probe that shows anything, they go on with a worker for each
 * batch, and whatever changes the verdict is played again from cold starts. */
#include "checks/displays/judge.h"
#include "result/json.h"

/* The taps that show whether the game repeats itself. */
static const double repeat_seconds = 4;

typedef struct display_test {
    display_runner runner;
    route_survey route;
    probe_list probes;
    envelope idle; /* of the first probe */
    findings found;
    inputs taps;
    trace *cold; /* `taps` on a display, from a cold start; NULL if resets are trusted */
} display_test;

/* Tests the next probe, and says whether that changed the verdict. `*before` gets the findings
 * without it. */
static bool test_next_probe(display_test *test, findings *before) {
    display_runner *runner = &test->runner;
    findings *found = &test->found;
    findings_copy(before, found);
    const probe *next = &test->probes.items[found->next++];
    if (next->kind >= PROBE_SOAK) {
        soak_run(runner, next->kind == PROBE_LONG_SOAK, found);
    } else if (runner->result->ticks < runner_effort(runner) ||
               !(next->optional || found->explained)) {
        if (next->kind == PROBE_WINDOWS) {
            input_windows_judge(runner, &test->route, &test->probes, next, found);
        } else {
            judge_probe(runner, &test->probes, next, &test->idle, found);
        }
        found->probes++;
    }
    bool changed = findings_weight(found) != findings_weight(before);
    if (changed && next->kind != PROBE_ROUTE && findings_best(found)) found->explained = true;
    return changed;
}

/* How far the screening has come. Findings with no fault in them hold no pointers. */
typedef struct screening {
    findings clean;
    uint64_t ticks;
    bool spent, in_doubt;
    bool suspect; /* the next probe showed a fault */
} screening;

static display_run taps_on_display(const display_test *test) {
    return (display_run){.display = display_rows[ROW_144].display, .script = &test->taps};
}

/* Replies after each probe, so that a crash loses only one. */
static void screen_job(struct target *target, const void *context) {
    display_test test = *(const display_test *)context;
    display_runner *runner = &test.runner;
    runner->target = target;
    display_run twice[] = {taps_on_display(&test), taps_on_display(&test)};
    trace *seen = runner_play(runner, twice, 2);
    bool going = seen && traces_agree(&seen[0], &seen[1]) &&
                 (!test.cold || traces_agree(&seen[0], test.cold));
    traces_free(seen, 2);
    for (screening now = {0};;) {
        now.ticks = runner->result->ticks;
        now.spent = runner->state == RUNNER_SPENT && !now.suspect;
        now.in_doubt = runner->in_doubt;
        text reply = {0};
        WIRE_PUT(&reply, now);
        worker_reply(&reply);
        if (!going || test.found.next == test.probes.count) break;
        now.suspect = test_next_probe(&test, &now.clean);
        going = !now.suspect && runner->state == RUNNER_GOING;
        if (going) now.clean = test.found;
    }
    target_release(target, runner->leads.state);
    envelope_free(&test.idle);
    findings_free(&test.found);
}

/* Passes as many probes as one worker can. True if the next showed a fault or killed the game. */
static bool screen(display_test *test) {
    display_runner *runner = &test->runner;
    const level_context *level = runner->level;
    launch wanted;
    if (!runner_can_hold_all(runner, START_WARM, &wanted)) return false;
    if (!runner_trusts_resets(runner)) {
        /* Holding all of a game also makes its clocks and chance virtual, which must change
         * nothing. Without doctor's word, it takes two cold runs to see that the game repeats. */
        display_run runs[] = {taps_on_display(test), taps_on_display(test)};
        size_t count = level->examined ? 1 : 2;
        test->cold = runner_play(runner, runs, count);
        bool repeats = test->cold && traces_agree(test->cold, &test->cold[count - 1]);
        if (test->cold && count > 1) LIST_FREE(&test->cold[1].samples);
        if (!repeats) return false;
    }
    worker_report report;
    worker_run(&wanted, screen_job, test, &report);
    screening last = {.ticks = runner->result->ticks};
    wire in = wire_open(&report.reply);
    for (screening next; WIRE_GET(&in, next);) last = next;
    test->found = last.clean;
    runner->result->ticks = last.ticks;
    if (last.spent) runner->state = RUNNER_SPENT;
    runner->in_doubt = last.spent && last.in_doubt;
    bool suspect = last.suspect || worker_end_is_games_fault(report.end);
    worker_report_free(&report);
    return suspect;
}

static void test_probes(display_test *test) {
    display_runner *runner = &test->runner;
    if (screen(test)) runner_confirm(runner);
    if (test->found.next == test->probes.count) return;
    if (test->found.next && runner_trusts_resets(runner)) {
        runner->shares_frames = runner->shares_ticks = true;
    } else {
        runner_test_sharing(runner, &test->taps);
    }
    findings before = {0};
    while (test->found.next < test->probes.count && runner->state == RUNNER_GOING) {
        bool changed = test_next_probe(test, &before);
        if (runner->state == RUNNER_JUDGED) break;
        if (changed && !runner->confirming) {
            findings_copy(&test->found, &before);
            runner_confirm(runner);
            continue;
        }
        if (runner->state == RUNNER_GOING) runner->confirming = false;
        if (runner->state == RUNNER_SPENT && !changed) findings_copy(&test->found, &before);
    }
    runner->in_doubt |= runner->confirming;
    findings_free(&before);
}

static void note_missed_taps(const display_test *test, struct result *result) {
    const string_list *buttons = &test->runner.level->game->buttons;
    text names = {0};
    for (size_t i = 0; i < buttons->count; i++)
        if (test->found.missed_taps >> i & 1)
            text_printf(&names, "%s%s", names.count ? " or " : "", buttons->items[i]);
    result_note(
        result,
        "a tap of %s that begins and ends inside a stall is lost, as in any loop that polls "
        "its buttons; to keep it, hold each press until a tick has seen it",
        names.items);
    LIST_FREE(&names);
}

static void describe_coverage(const display_test *test, struct result *result) {
    const findings *found = &test->found;
    result_detail(result, "probes", json_integer((json_int_t)found->probes));
    result_detail(result, "soak_seconds", json_of_figure(found->soaked));
    if (found->soak_wanted > 0 && found->soaked < SOAK_LEAST_SECONDS)
        result_note(result,
                    "the level ends too soon, even with no input, to tell whether the heap grows");
    if (found->missed_taps && !findings_best(found)) note_missed_taps(test, result);
    result_approximate(result, "%zu probe%s, judged by the view alone; %zu from along the route",
                       found->probes, found->probes == 1 ? "" : "s", found->places);
    result_approximate(
        result, "allowed: %.0f%% in speed, a frame in the timing of input, and the time of a stall",
        100 * SPEED_TOLERANCE);
    size_t left_out = test->probes.count - SOAKS - found->probes;
    if (left_out && found->next < test->probes.count) {
        result_approximate(result, "left out for the budget: %zu more probes, from %s on", left_out,
                           test->probes.items[found->next].name);
    } else if (left_out) {
        result_approximate(
            result, "left out, since this game's ticks are slow: %zu probes %s", left_out,
            found->explained ? "that might say more of the fault" : "of two presses or a wait");
    }
    if (runner_stride(&test->runner) > 1)
        result_approximate(result,
                           "since this game's ticks are slow, each press was tried at 30 and 120 "
                           "Hz, and on 1 in %zu of the other displays and stalls",
                           runner_stride(&test->runner));
    double usual = soak_seconds(&test->runner);
    if (found->soak_wanted < usual && !found->leak.fault)
        result_approximate(result, "left out for the budget: %.0f s of the soak's %.0f s",
                           usual - found->soak_wanted, usual);
}

static void judge_level(display_test *test, results *out) {
    display_runner *runner = &test->runner;
    struct result *result = runner->result;
    const findings *found = &test->found;
    const finding *best = findings_best(found);
    /* A pass needs every probe of a single button. */
    bool unsettled = found->next < test->probes.count &&
                     (runner->in_doubt || test->probes.items[found->next].kind <= PROBE_BLIP);
    if (best) {
        finding_report(best, runner, result);
    } else if (unsettled && !found->leak.fault) {
        result_judge(result, OUTCOME_UNKNOWN, "budget",
                     "not settled within the budget of %s ticks, which ran out %s; raise --budget",
                     number_brief(level_budget(runner->level)).digits,
                     runner->in_doubt ? "while a run looked wrong"
                                      : "before each button had been tried");
        if (!found->probes) return;
    } else if (!found->leak.fault) {
        size_t displays = 0;
        for (size_t row = 0; row < ROWS; row++) displays += found->rows[row].seconds > 0;
        bool in_minutes = found->soaked >= 120;
        result_judge(result, OUTCOME_PASS, "same",
                     "the same on %zu displays, in %zu short runs and one of %.0f %s", displays,
                     found->probes, in_minutes ? found->soaked / 60 : found->soaked,
                     in_minutes ? "min" : "s");
    }
    if (found->leak.fault)
        finding_report(&found->leak, runner,
                       best ? results_add(out, result->check, result->level) : result);
    findings_tabulate(found, best, runner->tick_hz, result);
    describe_coverage(test, result);
}

static void run(level_context *level, results *out) {
    display_test test = {.runner = {.level = level,
                                    .result = results_add(out, "displays", level->name),
                                    .tick_hz = level->game->traits.tick_hz}};
    probe_tap_in_turn(&test.runner, UINT32_MAX, repeat_seconds, &test.taps);
    route_survey_make(&test.runner, &test.route);
    probes_make(&test.runner, &test.route, &test.probes);
    test.idle = envelope_for(&test.probes.items[0].script, 0);
    test_probes(&test);
    smear_judge(&test.runner, &test.route, &test.probes, &test.found);
    counterpart_judge(&test.runner, &test.route, &test.found);
    if (test.runner.state != RUNNER_JUDGED) judge_level(&test, out);
    traces_free(test.cold, 1);
    LIST_FREE(&test.taps);
    findings_free(&test.found);
    envelope_free(&test.idle);
    probes_free(&test.probes);
    route_survey_free(&test.route);
}

static const char *obstacle(const level_context *level) {
    return level->game->traits.has_frame ? NULL : "the game has no `frame` entry to drive";
}

const check displays_check = {.name = "displays", .run = run, .obstacle = obstacle};
