#include "checks/displays/route.h"

#include <math.h>

static const double most_route_seconds = 120;
static const double same_place = 1e-3; /* in sizes of the player */

enum {
    MOST_DELAY = 2,
    FAST_FRAMES = 4,   /* to a tick, on the display that the route is compared with */
    LEAST_ROUTES = 20, /* that the budget must have room for, or the simple probes need it more */
    OWN_SEARCH_TICKS = 300000,
    OWN_SEARCH_DIVISOR = 16 /* of the budget, at most */
};

static void search_job(struct target *target, const void *context) {
    search_result found;
    search_run(target, context, &found);
    text reply = {0};
    if (found.verdict == VERDICT_FOUND) wire_put_inputs(&reply, &found.route);
    worker_reply(&reply);
    search_result_free(&found);
}

/* For a run without reach. Whatever goes wrong in this search is for that check to tell. */
static void search_briefly(display_runner *runner, inputs *out) {
    const level_context *level = runner->level;
    search_options options = level_search_options(level);
    if (options.stepper.budget / OWN_SEARCH_DIVISOR < OWN_SEARCH_TICKS) return;
    options.stepper.budget = OWN_SEARCH_TICKS;
    launch wanted = level_launch(level, START_SEARCH);
    worker_report report;
    worker_run(&wanted, search_job, &options, &report);
    runner->result->ticks += report.ticks;
    wire in = wire_open(&report.reply);
    if (report.end == WORKER_DONE && in.left) wire_get_inputs(&in, out);
    worker_report_free(&report);
}

static trace play_one(display_runner *runner, display_run run) {
    trace *seen = runner_play(runner, &run, 1), only = seen ? *seen : (trace){0};
    free(seen);
    return only;
}

/* For how many ticks a steady run stays by the route. All of them, if it wins. */
static size_t ticks_on_route(const trace *ticked, const trace *steady, size_t delay) {
    if (trace_wins(steady)) return SIZE_MAX;
    size_t i = 0;
    for (; i < ticked->samples.count && i + delay < steady->samples.count; i++) {
        const fh_box *a = &ticked->samples.items[i].view.player;
        const fh_box *b = &steady->samples.items[i + delay].view.player;
        if (!(fabs(a->x - b->x) + fabs(a->y - b->y) <= a->w + a->h)) return i;
    }
    return trace_wins(ticked) ? i : SIZE_MAX;
}

/* A loop may tick in its first frame, or only start its clock then. */
static void align(display_runner *runner, route_survey *route) {
    size_t farthest = 0;
    uint32_t tries = 2 * (runner_stride(runner) > 1 ? MOST_DELAY : MOST_DELAY + 1);
    for (uint32_t i = 0; i < tries && farthest != SIZE_MAX; i++) {
        uint32_t delay = i / 2;
        double hz = i % 2 ? runner->tick_hz : display_detuned(runner->tick_hz);
        inputs script = {0};
        inputs_add(&script, 0, delay);
        inputs_add_slice(&script, &route->script, 0, UINT64_MAX);
        inputs_add(&script, LIST_LAST(&script).held, 2 * MOST_DELAY);
        /* All of it is a lead-in's display, whose frames come at the very same times. */
        replay_display steady = {.hz = hz, .was_hz = hz, .until = 2 * most_route_seconds};
        trace seen = play_one(runner, (display_run){.display = steady, .script = &script});
        size_t far = seen.samples.count ? ticks_on_route(&route->ticked, &seen, delay) : 0;
        if (far > farthest) {
            farthest = far;
            inputs_copy(&route->framed, &script);
            route->delay = delay;
            route->hz = hz;
            LIST_FREE(&route->steady.samples);
            route->steady = seen;
        } else {
            LIST_FREE(&seen.samples);
        }
        LIST_FREE(&script);
    }
}

/* An interpolated position may differ by rounding. */
static bool are_alike(const sample *one, const sample *other) {
    const fh_box *a = &one->view.player, *b = &other->view.player;
    return fabs(a->x - b->x) + fabs(a->y - b->y) <= same_place * (a->w + a->h);
}

/* With fixed steps, several frames to a tick give the very same views, up to the first thing that
 * goes by frames. That is no fault yet, but it is the place to look. */
static uint32_t first_parting(display_runner *runner, const route_survey *route) {
    trace fast = play_one(
        runner, (display_run){.display.hz = FAST_FRAMES * route->hz, .script = &route->framed});
    size_t tick = 1, count = fast.samples.count;
    for (bool agrees = true; agrees && tick < route->steady.samples.count; tick += agrees) {
        agrees = false;
        /* A loop that starts its clock in its first frame is up to a tick ahead. */
        for (size_t frame = FAST_FRAMES * (tick - 1);
             frame <= FAST_FRAMES * (tick + 1) && frame < count; frame++)
            agrees |= are_alike(&route->steady.samples.items[tick], &fast.samples.items[frame]);
    }
    LIST_FREE(&fast.samples);
    return count && tick < route->steady.samples.count ? (uint32_t)tick : 0;
}

void route_survey_make(display_runner *runner, route_survey *out) {
    const level_context *level = runner->level;
    *out = (route_survey){0};
    inputs_copy(&out->script, &level->route);
    if (!out->script.count && level->saved) replay_inputs(level->saved, &out->script);
    if (!out->script.count && !(level->checks & CHECK_SET(CHECK_REACH)) &&
        runner_stride(runner) == 1)
        search_briefly(runner, &out->script);
    inputs_truncate(&out->script, runner_ticks(runner, most_route_seconds));
    uint64_t ticks = inputs_ticks(&out->script);
    if (!ticks || LEAST_ROUTES * ticks > runner_ticks_left(runner)) return;
    out->ticked = play_one(runner, (display_run){.script = &out->script});
    if (out->ticked.samples.count) align(runner, out);
    if (out->steady.samples.count) out->parts = first_parting(runner, out);
}

void route_survey_free(route_survey *route) {
    LIST_FREE(&route->script);
    LIST_FREE(&route->framed);
    LIST_FREE(&route->ticked.samples);
    LIST_FREE(&route->steady.samples);
}
