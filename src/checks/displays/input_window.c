/* Looks for an input window whose timer counts frames: a cooldown, coyote time or a jump buffer.
 *
 * An envelope cannot show these, since it allows a press more leeway than such a window lasts. So a
 * tap is timed from what the player is seen to do on the same display. At the tick rate, ever
 * longer delays find the window's end. A tap well inside it must then do on a fast display what it
 * does at the tick rate. */
#include <math.h>

#include "checks/displays/judge.h"

/* In seconds. */
static const double settle_seconds = 0.25; /* for a loop to get used to the display */
static const double effect_seconds = 0.1;  /* after a tap, for it to show */
static const double least_flight = 0.15;   /* `grounded` may flicker for less */
static const double jump_seconds = 0.25, look_seconds = 1.5, ledge_spacing = 0.75;
static const double longest_cooldown = 3, longest_grace = 0.4;

static const double delay_growth = 1.5;
static const double inside_share = 0.6; /* of the longest delay that was within the window */

enum {
    LEEWAY = 2,        /* ticks by which a sound loop may move a tap against what it shows */
    LEAST_GRACE = 5,   /* ticks of a window that leaves that much */
    COOLDOWN_TAPS = 3, /* the shortest cooldown, in the lengths of a tap */
    MOST_LEDGES = 30,  /* take-offs that are tried for one */
    FEW_LEDGES = 6     /* where ticks are slow */
};

typedef enum window_kind { COOLDOWN, COYOTE_TIME, JUMP_BUFFER } window_kind;

typedef struct input_window {
    display_runner *runner;
    const probe *input; /* its `held` is what is tapped */
    window_kind kind;
    lead_in lead;
    uint32_t steering; /* held with each press, and for coyote time throughout */
    uint32_t first;    /* ticks of the press that opens the window, or 0 */
} input_window;

/* The window on one display. */
typedef struct window_on_display {
    const input_window *window;
    replay_display display;
    uint32_t anchor; /* the tick that delays count from, or 0 if the move does not happen */
} window_on_display;

static uint32_t settle_ticks(const input_window *window) {
    return runner_ticks(window->runner, settle_seconds);
}

/* Replaces `out` with the window's move for `length` ticks, and a tap of `tapped` at `at`. */
static void write_script(const input_window *window, uint32_t tapped, uint32_t at, uint32_t length,
                         inputs *out) {
    uint32_t begin = settle_ticks(window), tap = probe_tap_ticks(window->runner);
    out->count = 0;
    for (uint32_t tick = 0; tick < length; tick++) {
        uint32_t held = window->kind == COYOTE_TIME ? window->steering : 0;
        if (tick >= begin && tick < begin + window->first)
            held |= window->steering | window->input->held;
        if (tick >= at && tick - at < tap) held |= window->steering | tapped;
        inputs_add(out, held, 1);
    }
}

/* The tick at which the player's first flight begins, or for a buffer ends. Or else 0. */
static uint32_t find_anchor(const input_window *window, const trace *seen) {
    const sample *took_off = NULL;
    for (size_t i = 1; i < seen->samples.count; i++) {
        const sample *at = &seen->samples.items[i];
        if (!at->view.grounded && at[-1].view.grounded) took_off = at;
        bool flew = took_off && at->time - took_off->time >= least_flight;
        if (flew && (window->kind == COYOTE_TIME || at->view.grounded))
            return runner_ticks(window->runner,
                                trace_seconds(seen, window->kind == COYOTE_TIME ? took_off : at));
        if (at->view.grounded) took_off = NULL;
    }
    return 0;
}

/* Plays the move with no tap, for `ticks` after it has settled. */
static trace *play_move(const input_window *window, replay_display display, uint32_t ticks) {
    inputs script = {0};
    write_script(window, 0, UINT32_MAX, settle_ticks(window) + ticks, &script);
    display_run run = {.display = display, .script = &script, .lead = window->lead};
    trace *seen = runner_play(window->runner, &run, 1);
    LIST_FREE(&script);
    return seen;
}

static window_on_display open_on(const input_window *window, replay_display display) {
    window_on_display result = {window, display, settle_ticks(window)};
    if (window->kind == COOLDOWN) return result;
    trace *seen = play_move(window, display, runner_ticks(window->runner, look_seconds));
    result.anchor = seen ? find_anchor(window, seen) : 0;
    traces_free(seen, 1);
    return result;
}

static replay_display tick_rate_of(const input_window *window) {
    double hz = window->lead.hz;
    return (replay_display){.hz = hz != 0 ? hz : display_detuned(window->runner->tick_hz)};
}

typedef enum response { RESPONSE_UNKNOWN, RESPONSE_NONE, RESPONSE_SOME } response;

/* What a tap does, `delay` ticks from the anchor. If `what` is given, the run becomes a finding in
 * `kept`, which takes it. */
static response tap_after(const window_on_display *on, uint32_t delay, finding *kept, char *what) {
    const input_window *window = on->window;
    display_runner *runner = window->runner;
    int64_t at = (int64_t)on->anchor + (window->kind == JUMP_BUFFER ? -(int64_t)delay : delay);
    uint32_t length = (uint32_t)(at > on->anchor ? at : on->anchor) + probe_tap_ticks(runner) +
                      runner_ticks(runner, effect_seconds);
    bool fits = on->anchor && at > (window->first ? settle_ticks(window) + window->first : 0);
    inputs without = {0}, with = {0};
    write_script(window, 0, (uint32_t)at, length, &without);
    write_script(window, window->input->held, (uint32_t)at, length, &with);
    display_run runs[] = {{.display = on->display, .script = &without, .lead = window->lead},
                          {.display = on->display, .script = &with, .lead = window->lead}};
    trace *seen = fits && input_set_allows(runner->level->inputs, &with)
                      ? runner_play(runner, runs, COUNT_OF(runs))
                      : NULL;
    response result = RESPONSE_UNKNOWN;
    if (seen && trace_difference(&seen[0], &seen[1]) != SIZE_MAX) {
        result = RESPONSE_SOME;
    } else if (seen && trace_seconds(seen, &LIST_LAST(&seen->samples)) * runner->tick_hz >
                           (double)at + LEEWAY + 1) {
        result = RESPONSE_NONE; /* the run may end later, as in the pit that was not jumped */
    }
    if (seen && what) {
        finding_offer(kept, FAULT_DIFFERS, what, &LIST_LAST(&seen[1].samples), window->input->name,
                      &runs[1]);
    } else {
        free(what);
    }
    traces_free(seen, COUNT_OF(runs));
    LIST_FREE(&with);
    LIST_FREE(&without);
    return result;
}

static response response_at(const window_on_display *on, uint32_t delay) {
    return tap_after(on, delay, NULL, NULL);
}

static response response_inside(const input_window *window) {
    return window->kind == COOLDOWN ? RESPONSE_NONE : RESPONSE_SOME;
}

static response response_outside(const input_window *window) {
    return window->kind == COOLDOWN ? RESPONSE_SOME : RESPONSE_NONE;
}

/* The longest delay tried that is within the window, or 0 if no window is seen to end. */
static uint32_t measure(const window_on_display *on) {
    const input_window *window = on->window;
    bool cools = window->kind == COOLDOWN;
    uint32_t longest = runner_ticks(window->runner, cools ? longest_cooldown : longest_grace);
    uint32_t within = 0;
    for (uint32_t delay = cools ? COOLDOWN_TAPS * probe_tap_ticks(window->runner) : LEAST_GRACE;
         delay <= longest; delay = (uint32_t)ceil(delay * delay_growth)) {
        response got = response_at(on, delay);
        if (got != response_inside(window)) return got == RESPONSE_UNKNOWN ? 0 : within;
        within = delay;
    }
    return 0;
}

static char *describe(const input_window *window, uint32_t delay, uint32_t within) {
    double near = delay / window->runner->tick_hz, far = within / window->runner->tick_hz;
    if (window->kind == COOLDOWN)
        return string_format("a cooldown is shorter: a second press works after %.2f s, but at the "
                             "tick rate not even after %.2f s",
                             near, far);
    bool is_late = window->kind == COYOTE_TIME;
    return string_format(
        "%s is shorter: a jump fails %.2f s %s, but at the tick rate works for %.2f s",
        is_late ? "coyote time" : "the jump buffer", near,
        is_late ? "after leaving the ground" : "before landing", far);
}

/* False if the window's move does not happen. */
static bool judge_window(const input_window *window, findings *found) {
    window_on_display steady = open_on(window, tick_rate_of(window));
    uint32_t within = measure(&steady), delay = (uint32_t)lround(inside_share * within);
    if (!within) return steady.anchor;
    replay_display display = display_rows[ROW_360].display;
    display.seed = 1; /* other noise than the second opinions have */
    window_on_display fastest = open_on(window, display);
    if (response_at(&fastest, delay) != response_outside(window)) return true;

    /* The window may have holes, and one display may have met a rare timing. */
    bool suspect = true;
    for (uint32_t near = delay - LEEWAY; suspect && near <= delay + LEEWAY; near += LEEWAY)
        suspect = response_at(&steady, near) == response_inside(window);
    static const size_t rows[] = {ROW_120, ROW_144, ROW_240, ROW_360};
    for (size_t i = 0; suspect && i < COUNT_OF(rows); i++) {
        window_on_display other = open_on(window, display_rows[rows[i]].display);
        if (response_at(&other, delay) != response_outside(window)) continue;
        tap_after(&other, delay, &found->rows[rows[i]].found, describe(window, delay, within));
        break;
    }
    window->runner->in_doubt |= window->runner->state == RUNNER_SPENT;
    return true;
}

static double step_in(const route_survey *route, size_t tick) {
    const sample *at = &route->steady.samples.items[tick];
    return at[1].view.player.x - at->view.player.x;
}

/* The first press that moves the player along x with the sign of `way`, or 0. */
static uint32_t steering_toward(const input_window *start, const probe_list *probes, double way) {
    for (const probe *input = probes->items; input < probes->items + probes->count; input++) {
        if (input->kind != PROBE_WINDOWS) continue;
        input_window tap = {start->runner, input, COOLDOWN, start->lead, .first = start->first};
        trace *seen = play_move(&tap, tick_rate_of(&tap), tap.first + LEEWAY);
        bool moves = seen && way * (channel_of(&LIST_LAST(&seen->samples), CHANNEL_X) -
                                    channel_of(seen->samples.items, CHANNEL_X)) >
                                 0;
        traces_free(seen, 1);
        if (moves) return input->held;
    }
    return 0;
}

/* Walks on from the route's take-offs, until one is at a ledge. */
static void judge_coyote_time(const input_window *start, const route_survey *route,
                              const probe_list *probes, findings *found) {
    display_runner *runner = start->runner;
    input_window window = {runner, start->input, .kind = COYOTE_TIME};
    uint32_t steering[] = {steering_toward(start, probes, -1), steering_toward(start, probes, 1)};
    size_t tries = runner_stride(runner) > 1 ? FEW_LEDGES : MOST_LEDGES;
    uint32_t run_up = settle_ticks(&window);
    for (uint32_t tick = run_up + 1; tries && tick + 1 < route->steady.samples.count; tick++) {
        const sample *at = &route->steady.samples.items[tick];
        if (!at->view.grounded || at[1].view.grounded || step_in(route, tick) == 0) continue;
        window.lead = (lead_in){&route->framed, tick - run_up, route->hz};
        window.steering = steering[step_in(route, tick) > 0];
        if (judge_window(&window, found)) return;
        tick += runner_ticks(runner, ledge_spacing);
        tries--;
    }
}

/* Whether a press does anything at all there. */
static bool responds(input_window window) {
    window.first = 0;
    window_on_display steady = open_on(&window, tick_rate_of(&window));
    return response_at(&steady, 0) == RESPONSE_SOME;
}

/* The tick in which the route first walks, and so the player is surely in control. Or else 0. */
static uint32_t first_step(const route_survey *route) {
    for (uint32_t tick = 0; tick + 1 < route->steady.samples.count; tick++)
        if (trace_is_grounded(&route->steady, tick) && step_in(route, tick) != 0) return tick;
    return 0;
}

void input_windows_judge(display_runner *runner, const route_survey *route,
                         const probe_list *probes, const probe *input, findings *found) {
    if (found->explained) return;
    /* It waits, since the route's own presses might begin a cooldown. */
    const inputs *idle = &probes->items[0].script;
    lead_in wait = {idle, (uint32_t)fmin(first_step(route), (double)inputs_ticks(idle)), route->hz};
    input_window cooldown = {runner, input, COOLDOWN, wait, .first = probe_tap_ticks(runner)};
    if (!responds(cooldown)) { /* a dash may need a direction */
        for (int way = 1; way >= -1 && !cooldown.steering; way -= 2)
            cooldown.steering = steering_toward(&cooldown, probes, way);
        if (cooldown.steering && responds(cooldown)) judge_window(&cooldown, found);
        return;
    }
    judge_window(&cooldown, found);

    input_window buffer = {runner, input, JUMP_BUFFER, wait,
                           .first = runner_ticks(runner, jump_seconds)};
    if (judge_window(&buffer, found)) judge_coyote_time(&cooldown, route, probes, found);
}
