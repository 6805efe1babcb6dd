#include "checks/displays/judge.h"

#include <inttypes.h>
#include <math.h>

/* In seconds. */
static const double blip_margin = 0.035;   /* of a stall, before and after the blip inside it */
static const double settle_seconds = 0.05; /* from a probe's last change of a button to a stall */
static const double stall_step = 0.1, stall_step_growth = 0.03; /* from one stall to the next */
static const double after_stall = 1;  /* that a run goes on for, at least */
static const double long_press = 0.2; /* to tell whether a button's effect grows */
static const double drawn_hold = 15;  /* added to a hold, for a `draw` that acts far away */
static const double most_ahead = 0.25, most_behind = 0.1; /* of the ticks that a loop counts */

enum { MOST_STALLS = 10, SLACK_TICKS = 4, NOISE_SEEDS = 1000000 };

/* A speed explains a run if it leaves this share of the misfit at full speed, or less. */
static const double good_fit = 0.2;

/* Speeds from 0.09 to 13 are tried, 1% apart. */
static const double speed_step = 1.01;
enum { SLOWEST_STEP = -240, FASTEST_STEP = 260, LEAST_FITTED_FRAMES = 5, MOST_REPEATS = 9 };

/* The runs of one probe, and the row of the table that each belongs to. */
typedef struct batch {
    display_run runs[ROWS + MOST_STALLS];
    size_t rows[ROWS + MOST_STALLS], count;
    const inputs *script;
    rng random;
} batch;

static replay_display *add_run(batch *to, size_t row) {
    display_run *run = &to->runs[to->count];
    *run = (display_run){.display = display_rows[row].display, .script = to->script};
    if (run->display.noise_ms != 0) run->display.seed = rng_below(&to->random, NOISE_SEEDS);
    to->rows[to->count++] = row;
    return &run->display;
}

static double to_milliseconds(double seconds) {
    return round(seconds * 1000);
}

/* `turn` is the probe's number. With no input, every display is tried, for the table. */
static void plan_batch(const display_runner *runner, const probe *input, size_t turn, batch *out) {
    double tick_hz = runner->tick_hz;
    size_t stride = runner_stride(runner);
    *out = (batch){.script = &input->script, .random = {input->seed}};
    if (input->kind == PROBE_BLIP) {
        replay_display *display = add_run(out, ROW_STALLS);
        display->at = fmax(0, to_milliseconds(input->begin / tick_hz - blip_margin) / 1000);
        display->stall_ms =
            to_milliseconds(input->script.items[1].ticks / tick_hz + 2 * blip_margin);
        display->stall_ms += tick_hz < 30 ? to_milliseconds(1 / tick_hz) : 0;
        return;
    }
    bool is_simple = input->kind < PROBE_BLIP;
    for (size_t row = 0; row < ROW_STALLS; row++) {
        bool usual = row == ROW_STEADY || (row == ROW_144 && input->kind != PROBE_SEQUENCE);
        bool in_turn = input->kind == PROBE_IDLE || (row + turn) % stride == 0;
        if (row == ROW_30 || row == ROW_120 || ((is_simple || usual) && in_turn)) add_run(out, row);
    }

    /* Stalls come after the last change of a button, whose timing they would blur. They follow one
     * another closely enough that each moment of a fall or a run is inside one. */
    double end = (double)inputs_ticks(&input->script) / tick_hz;
    double first = end - LIST_LAST(&input->script).ticks / tick_hz + settle_seconds + 1 / tick_hz;
    for (int i = 0; is_simple && i < MOST_STALLS; i++) {
        double at = to_milliseconds(first + stall_step * i + stall_step_growth * i * i) / 1000;
        if (at + after_stall > end) break;
        if (input->kind != PROBE_IDLE && (i + turn) % stride) continue;
        add_run(out, ROW_STALLS)->at = at;
        if (i == 2 || i == 5) add_run(out, ROW_BACK)->at = at;
    }
}

/* Plays two runs through `tick`. True if they differ, and then `*at` is the second's first sample
 * that does. */
static bool runs_differ(display_runner *runner, display_run one, display_run other, sample *at) {
    trace *seen = runner_play(runner, (display_run[]){one, other}, 2);
    size_t tick = seen ? trace_difference(&seen[0], &seen[1]) : SIZE_MAX;
    if (tick != SIZE_MAX) *at = seen[1].samples.items[tick];
    traces_free(seen, 2);
    return tick != SIZE_MAX;
}

/* If a button's effect grows with the time held, a sound loop may miss a tap of it. */
static bool effect_grows(display_runner *runner, const probe *input) {
    inputs brief = {0}, held = {0};
    probe_vary_press(input, 1, 1, &brief);
    probe_vary_press(input, runner_ticks(runner, long_press) + 1, 1, &held);
    bool grows = runs_differ(runner, (display_run){.script = &brief},
                             (display_run){.script = &held}, &(sample){0});
    LIST_FREE(&held);
    LIST_FREE(&brief);
    return grows;
}

/* Twice the draws must make no difference at all. That needs no allowance for timing, so it holds
 * for routes and random inputs too. Returns whether even no draws make none. */
static bool judge_drawing(display_runner *runner, const probe *input, finding *kept) {
    const game_traits *traits = &runner->level->game->traits;
    if (!traits->has_draw || traits->draw_is_pure) return true;
    if (kept->fault >= FAULT_DRAW) return false;
    inputs script = {0};
    inputs_copy(&script, &input->script);
    if (input->kind == PROBE_HOLD)
        inputs_add(&script, input->held, runner_ticks(runner, drawn_hold));
    display_run once = {.script = &script}, never = once, twice = once;
    never.drawing = DRAW_NEVER;
    twice.drawing = DRAW_TWICE;
    sample at;
    bool matters = runs_differ(runner, never, twice, &at);
    if (matters && runs_differ(runner, once, twice, &at))
        finding_offer(kept, FAULT_DRAW,
                      string_format("`draw` changes the game: two draws a tick and one give "
                                    "different views from %.2f s",
                                    at.time),
                      &at, input->name,
                      &(display_run){.display.hz = 2 * runner->tick_hz, .script = &script});
    runner->in_doubt |= matters && runner->state == RUNNER_SPENT;
    LIST_FREE(&script);
    return !matters;
}

void judge_trace(const char *name, const display_run *run, const trace *seen, double rate,
                 row_record *row) {
    row->allocated += (double)seen->allocated;
    row->seconds += LIST_LAST(&seen->samples).time;
    const violation *broken = &seen->violation;
    if (broken->kind)
        finding_offer(&row->found,
                      broken->kind == VIOLATION_BOUNDS ? FAULT_BOUNDS : FAULT_INVARIANT,
                      violation_describe(broken), &broken->at, name, run);

    if (rate == 0 || display_disruption(&run->display) != 0) return;
    const sample *from = seen->samples.items;
    for (size_t i = 1; i < seen->samples.count; i++) {
        const sample *at = &seen->samples.items[i];
        double ticks = (double)(at->ticks - from->ticks), seconds = at->time - from->time;
        double ahead = ticks - seconds * rate * (1 + SPEED_TOLERANCE);
        if (ahead < 0) from = at;
        if (ahead < most_ahead * rate + SLACK_TICKS) continue;
        finding_offer(&row->found, FAULT_SPEED,
                      string_format("the game runs %.0f ticks a second from %.2f s, not %.4g",
                                    ticks / seconds, from->time, rate),
                      at, name, run);
        return;
    }
}

/* A button may pause the game, so too few ticks count only when none is pressed. */
static void judge_idle_ticks(const findings *found, const display_run *run, const trace *seen,
                             row_record *row) {
    if (seen->samples.count < 3) return;
    const sample *first = &seen->samples.items[1], *last = &LIST_LAST(&seen->samples);
    double ticks = (double)(last->ticks - first->ticks), seconds = last->time - first->time;
    row->idle_ticks += ticks;
    row->idle_seconds += seconds;
    double least = (seconds * (1 - SPEED_TOLERANCE) - most_behind) * found->rate - SLACK_TICKS;
    if (found->idle_counts && ticks < least + 1 && display_disruption(&run->display) == 0)
        finding_offer(&row->found, FAULT_SPEED,
                      string_format("the game runs %.0f ticks a second, not %.4g", ticks / seconds,
                                    found->rate),
                      last, "no input", run);
}

static bool ever_moves(display_runner *runner, const inputs *script) {
    trace *seen = runner_play(runner, &(display_run){.script = script}, 1);
    bool moves = false;
    for (size_t i = 1; seen && i < seen->samples.count; i++)
        for (int c = 0; c < CHANNELS; c++)
            moves |=
                channel_of(&seen->samples.items[i], c) != channel_of(&seen->samples.items[0], c);
    traces_free(seen, 1);
    return moves;
}

/* A variable-step loop counts one tick a frame at any speed, so its count says nothing. It is told
 * from a loop that wrongly ticks once a frame by the player's motion, if there is any. */
static void learn_rate(display_runner *runner, const probe_list *probes, findings *found) {
    display_run idle = {.script = &probes->items[0].script};
    trace *ticked = runner_play(runner, &idle, 1);
    idle.display = display_rows[ROW_360].display;
    trace *framed = runner_play(runner, &idle, 1);
    if (ticked && framed && ticked->frames) {
        double each = (double)LIST_LAST(&ticked->samples).ticks / (double)ticked->frames;
        found->idle_counts = each > 0;
        found->rate = runner->tick_hz * fmax(each, 1);
        if (each > 0 && each < 1) found->rate = 0; /* it stands still at times */
        bool by_frame = LIST_LAST(&framed->samples).ticks + 2 >= framed->frames;
        for (size_t i = 0; by_frame && found->rate != 0 && i < probes->count; i++)
            if (ever_moves(runner, &probes->items[i].script)) found->rate = 0;
    }
    traces_free(framed, 1);
    traces_free(ticked, 1);
}

/* A run that left its envelope. */
typedef struct symptom {
    const probe *input;
    const display_run *run;
    const trace *seen;
    const envelope *left;
    envelope *idle; /* what no input would do */
    departure departure;
} symptom;

static char *departure_describe(const departure *found) {
    static const char *const names[CHANNELS] = {"x", "y", "the resource"};
    const sample *at = &found->at;
    if (found->kind == DEPARTURE_ENDING)
        return string_format("the player %s at %.2f s, but not by ticks alone",
                             at->view.status == FH_WON ? "wins" : "dies", at->time);
    if (found->kind == DEPARTURE_SAME_MODE)
        return string_format("the mode has not changed by %.2f s, as it does by ticks alone",
                             at->time);
    if (found->kind == DEPARTURE_MODE)
        return string_format("the mode is %" PRIu64 " in room %" PRIu32
                             " at %.2f s, but not by ticks alone",
                             at->view.mode, at->view.room, at->time);
    return string_format("%s %s %.4g at %.2f s, where ticks alone give %.4g at the nearest",
                         names[found->channel], found->kind == DEPARTURE_PEAK ? "peaks at" : "is",
                         channel_of(at, found->channel), at->time, found->expected);
}

/* How far the run is from the script's own, were the game to go at `speed` from tick `from` on. */
static double misfit(const symptom *clues, double tick_hz, double from, double speed) {
    const trace *own = &clues->left->runs.items[0];
    double sum = 0, count = 0;
    for (size_t i = 0; i < clues->seen->samples.count; i++) {
        const sample *at = &clues->seen->samples.items[i];
        double since = at->time * tick_hz - from, tick = round(from + since * speed);
        if (since < 0) continue;
        if (tick >= (double)own->samples.count) break;
        for (int c = 0; c < CHANNELS; c++)
            sum += fabs(channel_of(at, c) - channel_of(&own->samples.items[(size_t)tick], c));
        count++;
    }
    return count >= LEAST_FITTED_FRAMES ? sum / count : INFINITY;
}

/* The speed at which the run is the script's own, or 0 if no speed explains it. */
static double fitted_speed(const symptom *clues, double tick_hz) {
    double from = clues->input->begin, best = 0, least = good_fit * misfit(clues, tick_hz, from, 1);
    for (int step = SLOWEST_STEP; step <= FASTEST_STEP; step++) {
        double speed = pow(speed_step, step), off = misfit(clues, tick_hz, from, speed);
        if (!(off < least)) continue;
        least = off;
        best = speed;
    }
    return fabs(best - 1) > SPEED_TOLERANCE ? best : 0;
}

static bool fits(display_runner *runner, const symptom *clues, envelope *other) {
    return !envelope_judge(other, runner, &clues->run->display, clues->seen, RIGOR_FINE).kind &&
           runner->state == RUNNER_GOING;
}

/* Whether the run is that of the press made several times. Two ticks see it in a slow frame, and
 * in a stall as many as the loop catches up on. */
static bool is_doubled(display_runner *runner, const symptom *clues) {
    const replay_display *display = &clues->run->display;
    double ticks = (display_period(display) + display_disruption(display)) * runner->tick_hz;
    bool doubled = false;
    for (unsigned count = 2; count <= fmin(ticks + 1.5, MOST_REPEATS) && !doubled; count++) {
        inputs script = {0};
        probe_vary_press(clues->input, 1, count, &script);
        envelope repeated = {.script = &script, .period = clues->left->period};
        doubled = fits(runner, clues, &repeated);
        envelope_free(&repeated);
        LIST_FREE(&script);
    }
    return doubled;
}

static fault classify(display_runner *runner, const symptom *clues, double *speed) {
    const probe *input = clues->input;
    const departure *found = &clues->departure;
    bool disrupted = display_disruption(&clues->run->display) != 0;
    bool is_press = input->kind >= PROBE_HOLD && input->kind <= PROBE_BLIP;
    if (disrupted && input->kind != PROBE_BLIP) return FAULT_STALL;
    if (is_press && LIST_LAST(&clues->seen->samples).view.status == FH_PLAYING &&
        fits(runner, clues, clues->idle))
        return FAULT_LOST_PRESS;
    *speed = disrupted ? 0 : fitted_speed(clues, runner->tick_hz);
    if (*speed != 0) return FAULT_SPEED;
    bool in_y = found->channel == CHANNEL_Y;
    if (is_press && !in_y && is_doubled(runner, clues)) return FAULT_DOUBLED_PRESS;
    return disrupted ? FAULT_STALL : in_y ? FAULT_ARC : FAULT_DIFFERS;
}

/* Offers a finding to `kept`. This only chooses the words: that it is a fault is settled. */
static void diagnose(display_runner *runner, const symptom *clues, finding *kept) {
    static const char *const verdicts[] = {[FAULT_DIFFERS] = "the game goes differently",
                                           [FAULT_STALL] = "the game goes astray",
                                           [FAULT_ARC] = "the player's arc differs",
                                           [FAULT_DOUBLED_PRESS] = "a press counts more than once",
                                           [FAULT_LOST_PRESS] = "a press is lost"};
    double speed = 0;
    fault kind = classify(runner, clues, &speed);
    char *evidence = departure_describe(&clues->departure);
    char *what = kind == FAULT_SPEED
                     ? string_format("the game runs at %.2g times its speed: %s", speed, evidence)
                     : string_format("%s: %s", verdicts[kind], evidence);
    finding_offer(kept, kind, what, &clues->departure.at, clues->input->name, clues->run);
    free(evidence);
}

static rigor rigor_of(const probe *input, const replay_display *display) {
    if (input->kind == PROBE_ROUTE) return RIGOR_LOOSE;
    if (input->kind == PROBE_BLIP) return RIGOR_FINE;
    bool blurred = input->kind == PROBE_SEQUENCE || display_disruption(display) != 0;
    return blurred ? RIGOR_COARSE : RIGOR_FINE;
}

void judge_probe(display_runner *runner, const probe_list *probes, const probe *input,
                 envelope *idle, findings *found) {
    if (input->kind == PROBE_IDLE) learn_rate(runner, probes, found);
    if (input->kind == PROBE_BLIP && effect_grows(runner, input)) return;
    bool draw_is_idle = judge_drawing(runner, input, &found->rows[ROW_120].found);
    batch plan;
    plan_batch(runner, input, (size_t)(input - probes->items), &plan);
    envelope envelopes[ENVELOPE_CLASSES];
    for (size_t i = 0; i < ENVELOPE_CLASSES; i++) {
        envelopes[i] = envelope_for(&input->script, i);
        if (input->kind == PROBE_BLIP)
            envelopes[i].period += display_disruption(&plan.runs[0].display);
        envelopes[i].loses_input = input->kind == PROBE_ROUTE;
        envelopes[i].draw_is_idle = draw_is_idle;
    }
    /* Once a simple probe has shown a fault, the involved ones would only blur it. */
    bool compares = input->kind <= PROBE_BLIP || (input->kind != PROBE_MASH && !found->explained);
    /* A departure takes many runs to prove, and would say less than a fault in `draw` does. */
    if (runner_stride(runner) > 1 && found->rows[ROW_120].found.fault >= FAULT_DRAW)
        compares = false;

    trace *seen = runner_play(runner, plan.runs, plan.count);
    for (size_t i = 0; seen && i < plan.count; i++) {
        row_record *row = &found->rows[plan.rows[i]];
        const display_run *run = &plan.runs[i];
        if (input->kind == PROBE_IDLE) judge_idle_ticks(found, run, &seen[i], row);
        judge_trace(input->name, run, &seen[i], found->rate, row);
        if (!compares || row->departed) continue;
        envelope *against = &envelopes[envelope_class(&run->display)];
        departure left = envelope_judge(against, runner, &run->display, &seen[i],
                                        rigor_of(input, &run->display));
        if (!left.kind) continue;
        row->departed = input->kind != PROBE_ROUTE; /* a sequence may yet say more of the cause */
        row->drift = left.drift;
        diagnose(runner, &(symptom){input, run, &seen[i], against, idle, left}, &row->found);
    }
    traces_free(seen, plan.count);
    for (size_t i = 0; i < ENVELOPE_CLASSES; i++) envelope_free(&envelopes[i]);
}
