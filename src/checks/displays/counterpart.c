/* Can a level that is won at the tick rate be won on other displays?
 *
 * The route's own inputs seldom win there, even in a sound game. So the search runs on the display,
 * and begins by repairing them. That it finds nothing is a fault only if it has stalled, twice, and
 * the same search wins at the tick rate while changing its buttons no more often. */
#include <math.h>

#include "checks/displays/judge.h"
#include "checks/doctor/doctor.h"

static const size_t rows[] = {ROW_30, ROW_120, ROW_144};

enum {
    STALLS = 2,
    SEARCH_DIVISOR = 4, /* of the ticks that are left, for one search */
    SLOW_ROUTES = 3     /* where ticks are slow, a search gets this many routes' worth by default */
};

/* A game whose ticks are the same on a fast display stays this near, in sizes of the player. */
static const double same_place = 1e-6;

typedef struct display_search {
    frame_stepping stepping;
    search_options options;
} display_search;

static void search_job(struct target *target, const void *context) {
    const display_search *wanted = context;
    display_step_by_frames(target, &wanted->stepping);
    search_result found;
    search_run(target, &wanted->options, &found);
    text reply = {0};
    wire_put_search_result(&reply, &found);
    worker_reply(&reply);
    search_result_free(&found);
}

/* The route in steps of `ticks` ticks, with its waypoints. Release its steps. */
static replay route_in_steps(const route_survey *route, uint32_t ticks) {
    replay out = {.end = REPLAY_WON};
    uint64_t tick = 0, written = 0, last = route->ticked.samples.count - 1;
    for (size_t i = 0; i < route->script.count && tick < last; i++) {
        tick += route->script.items[i].ticks;
        uint64_t due = (tick + ticks / 2) / ticks;
        position at =
            position_of_observation(&route->ticked.samples.items[tick < last ? tick : last].view);
        replay_step step = {.held = route->script.items[i].held,
                            .ticks = due > written ? (uint32_t)(due - written) : 1,
                            .placed = at.known,
                            .x = at.x,
                            .y = at.y,
                            .room = at.room};
        written += step.ticks;
        LIST_PUSH(&out.steps, step);
    }
    return out;
}

static void steps_to_ticks(const inputs *steps, uint32_t ticks, inputs *out) {
    out->count = 0;
    for (size_t i = 0; i < steps->count; i++)
        inputs_add(out, steps->items[i].held, steps->items[i].ticks * ticks);
}

/* `*attempt` gets the route that it found, or its best attempt, or what killed the game. */
static verdict search_on(display_runner *runner, const route_survey *route, frame_stepping how,
                         uint64_t seed, uint64_t budget, inputs *attempt) {
    display_search wanted = {how, level_search_options(runner->level)};
    replay old = route_in_steps(route, how.ticks);
    uint64_t most = wanted.options.stepper.budget / SEARCH_DIVISOR;
    wanted.options.stepper.budget = (budget < most ? budget : most) / how.ticks + 1;
    wanted.options.stepper.seed += seed;
    wanted.options.old_route = &old;
    wanted.options.rerouting = runner_stride(runner) > 1;
    launch held;
    runner_can_hold_all(runner, START_SEARCH, &held);
    worker_report report;
    worker_run(&held, search_job, &wanted, &report);
    runner->result->ticks += report.ticks * how.ticks;
    search_result found = {.verdict = VERDICT_BUDGET};
    wire in = wire_open(&report.reply);
    if (report.end == WORKER_DONE) wire_get_search_result(&in, &found);
    steps_to_ticks(report.end == WORKER_DONE ? &found.route : &report.inputs, how.ticks, attempt);
    if (worker_end_is_games_fault(report.end)) {
        /* The fatal step is not among its inputs. The runner judges a crash, if it comes again. */
        inputs_add(attempt, attempt->count ? LIST_LAST(attempt).held : 0, how.ticks);
        traces_free(
            runner_play(runner,
                        &(display_run){.display.hz = display_detuned(how.hz), .script = attempt},
                        1),
            1);
    }
    verdict reached = found.verdict == VERDICT_EXHAUSTED ? VERDICT_STALLED : found.verdict;
    search_result_free(&found);
    worker_report_free(&report);
    LIST_FREE(&old.steps);
    return reached;
}

/* Whether the route's own inputs win on a steady display. `*exactly`: in the very same place. */
static bool wins_as_it_is(display_runner *runner, const route_survey *route, size_t row,
                          findings *found, bool *exactly) {
    inputs script = {0};
    inputs_copy(&script, &route->framed);
    inputs_add(&script, LIST_LAST(&script).held, runner_ticks(runner, 1));
    display_run run = {.display.hz = display_detuned(display_rows[row].display.hz),
                       .script = &script};
    trace *seen = runner_play(runner, &run, 1);
    if (seen) judge_trace("the level's route", &run, seen, found->rate, &found->rows[row]);
    bool wins = seen && trace_wins(seen);
    const fh_box *end = &LIST_LAST(&route->ticked.samples).view.player;
    const fh_box *there = wins ? &LIST_LAST(&seen->samples).view.player : NULL;
    *exactly = there &&
               fabs(there->x - end->x) + fabs(there->y - end->y) <= same_place * (end->w + end->h);
    traces_free(seen, 1);
    LIST_FREE(&script);
    return wins;
}

static bool doctor_passes(display_runner *runner) {
    results scratch = {0};
    struct result *asked = results_add(&scratch, "displays", runner->level->name);
    bool passes = doctor_vouches(runner->level, asked);
    runner->result->ticks += asked->ticks;
    results_free(&scratch);
    return passes;
}

static void offer(display_runner *runner, const display_run *attempt, finding *kept) {
    trace *seen = runner_play(runner, attempt, 1);
    if (seen && !trace_wins(seen)) {
        const sample *last = &LIST_LAST(&seen->samples);
        char *where = position_describe(position_of_observation(&last->view));
        finding_offer(
            kept, FAULT_UNWINNABLE,
            string_format("no way to finish the level was found, though it can be finished "
                          "at %.4g Hz: the best attempt ends at %s",
                          runner->tick_hz, where),
            last, "the best attempt of a search on that display", attempt);
        free(where);
    }
    traces_free(seen, 1);
}

static void judge_display(display_runner *runner, const route_survey *route, size_t row,
                          uint64_t budget, findings *found) {
    double hz = display_rows[row].display.hz;
    frame_stepping how = {hz, runner->tick_hz, (uint32_t)ceil(runner->tick_hz / hz)};
    inputs attempt = {0}, control = {0};
    verdict reached = VERDICT_STALLED;
    for (uint64_t i = 0; i < STALLS && reached == VERDICT_STALLED; i++)
        reached = search_on(runner, route, how, i, budget, &attempt);
    if (reached == VERDICT_STALLED) {
        how.hz = runner->tick_hz;
        if (search_on(runner, route, how, 0, budget, &control) != VERDICT_FOUND) {
            result_approximate(runner->result,
                               "no win was found at %g Hz, but none at %.4g Hz "
                               "either with buttons that change as seldom",
                               hz, runner->tick_hz);
        } else if (doctor_passes(runner)) {
            inputs_add(&attempt, 0, how.ticks); /* it may be empty */
            offer(runner, &(display_run){.display.hz = display_detuned(hz), .script = &attempt},
                  &found->rows[row].found);
        }
    } else if (reached != VERDICT_FOUND && runner->state == RUNNER_GOING) {
        result_approximate(runner->result,
                           "not settled: whether the level can be finished at %g Hz; a greater "
                           "--budget searches for longer",
                           hz);
    }
    LIST_FREE(&control);
    LIST_FREE(&attempt);
}

void counterpart_judge(display_runner *runner, const route_survey *route, findings *found) {
    launch held;
    if (!route->framed.count) return;
    bool searches = trace_wins(&route->ticked) && runner_can_hold_all(runner, START_SEARCH, &held);
    bool is_slow = runner_stride(runner) > 1, fixed_step = false;
    uint64_t ticks = inputs_ticks(&route->script), budget = runner_effort(runner);
    if (is_slow) budget = SLOW_ROUTES * ticks + level_surplus(runner->level);
    if (is_slow && !route->parts && trace_wins(&route->steady)) return; /* its steps are fixed */
    if (is_slow && findings_best(found) && !level_surplus(runner->level)) return;
    /* From the fastest, which shows whether the game's steps are fixed. */
    for (size_t i = COUNT_OF(rows) - is_slow; i-- && runner->state == RUNNER_GOING;) {
        const finding *best = findings_best(found);
        if ((best && best->fault >= FAULT_UNWINNABLE) || (is_slow && fixed_step)) return;
        bool wins = wins_as_it_is(runner, route, rows[i], found, &fixed_step);
        if (!wins && searches && display_rows[rows[i]].display.hz != runner->tick_hz &&
            runner->state == RUNNER_GOING)
            judge_display(runner, route, rows[i], budget, found);
    }
}
