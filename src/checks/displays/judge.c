#include "checks/displays/judge.h"

#include <math.h>

#include "checks/displays/batch.h"
#include "checks/displays/diagnosis.h"

/* In seconds. */
static const double long_press = 0.2; /* to tell whether a button's effect grows */
static const double drawn_hold = 15;  /* added to a hold, for a `draw` that acts far away */
static const double most_ahead = 0.25, most_behind = 0.1; /* of the ticks that a loop counts */

enum { SLACK_TICKS = 4, LEAST_CARRIED_TICKS = 10, SECOND_OPINIONS = 2 };

/* A game caps its rate if it ticks in under this share of the frames that it could tick in. */
static const double capped_share = 0.8;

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
    if (kept->fault >= FAULT_DRAW || input->lead.script) return false;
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
    row->seconds += trace_seconds(seen, &LIST_LAST(&seen->samples));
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

/* How far a player who stands with no input is moved in a tick, as by a platform. */
static double carried_step(const trace *idle, int channel) {
    double distance = 0, steps = 0;
    for (size_t i = 1; i < idle->samples.count; i++) {
        const sample *at = &idle->samples.items[i];
        double step = fabs(channel_of(at, channel) - channel_of(at - 1, channel));
        if (!at->view.grounded || !at[-1].view.grounded || !(step > 0)) continue;
        distance += step;
        steps++;
    }
    return steps >= LEAST_CARRIED_TICKS ? distance / steps : 0;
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
        for (int c = 0; c < CHANNEL_RESOURCE; c++) found->carried[c] = carried_step(ticked, c);
        found->rate = runner->tick_hz * fmax(each, 1);
        if (each > 0 && each < 1) found->rate = 0; /* it stands still at times */
        bool by_frame = LIST_LAST(&framed->samples).ticks + 2 >= framed->frames;
        for (size_t i = 0; by_frame && found->rate != 0 && i < probes->count; i++)
            if (ever_moves(runner, &probes->items[i].script)) found->rate = 0;
    }
    traces_free(framed, 1);
    traces_free(ticked, 1);
}

/* A game that caps its own rate lets some of a display's frames go by, and then catches up. It is
 * allowed the timing of a display at that rate, down to the slowest. */
static replay_display display_as_used(replay_display display, const trace *seen, double rate) {
    const sample *samples = seen->samples.items, *last = &LIST_LAST(&seen->samples);
    double frames = 0;
    for (size_t i = 1; i < seen->samples.count; i++)
        frames += samples[i].ticks != samples[i - 1].ticks;
    double seconds = trace_seconds(seen, last);
    bool keeps_time = (double)last->ticks >= seconds * rate * (1 - SPEED_TOLERANCE);
    if (frames == 0 || rate == 0 || !keeps_time) return display;
    double used = frames / seconds;
    if (used > capped_share * fmin(rate, 1 / display_period(&display))) return display;
    display.hz = fmax(used, fmin(display.hz, display_rows[ROW_30].display.hz));
    display.down_to = 0;
    return display;
}

static rigor rigor_of(const probe *input, const replay_display *display) {
    if (input->kind == PROBE_ROUTE || input->kind == PROBE_MOVES) return RIGOR_LOOSE;
    if (input->kind == PROBE_RIDE) return RIGOR_COARSE;
    if (input->kind == PROBE_BLIP) return RIGOR_FINE;
    bool blurred = input->kind == PROBE_SEQUENCE || display_disruption(display) != 0;
    return blurred ? RIGOR_COARSE : RIGOR_FINE;
}

/* A level's ledges and enemies can make much of one rare timing, which an envelope may lack. A
 * fault of the display shows with other noise too. */
static bool departs_again(display_runner *runner, const symptom *clues, envelope *against,
                          const replay_display *used) {
    display_run runs[SECOND_OPINIONS];
    for (size_t i = 0; i < SECOND_OPINIONS; i++) {
        runs[i] = *clues->run;
        runs[i].display.seed += (double)i + 1;
    }
    trace *seen = runner_play(runner, runs, SECOND_OPINIONS);
    bool departs = seen != NULL;
    for (size_t i = 0; departs && i < SECOND_OPINIONS; i++)
        departs =
            envelope_judge(against, runner, used, &seen[i], rigor_of(clues->input, used)).kind;
    runner->in_doubt |= runner->state == RUNNER_SPENT;
    traces_free(seen, SECOND_OPINIONS);
    return departs;
}

/* `turn` is the probe's number. */
static void judge_script(display_runner *runner, const probe *input, size_t turn, envelope *idle,
                         findings *found) {
    bool draw_is_idle = judge_drawing(runner, input, &found->rows[ROW_120].found);
    batch plan;
    batch_plan(runner, input, turn, &plan);
    envelope envelopes[ENVELOPE_CLASSES];
    for (size_t i = 0; i < ENVELOPE_CLASSES; i++) {
        envelopes[i] = envelope_for(&input->script, i);
        if (input->kind == PROBE_BLIP)
            envelopes[i].period += display_disruption(&plan.runs[0].display);
        envelopes[i].loses_input = input->kind == PROBE_ROUTE || input->kind == PROBE_MOVES;
        envelopes[i].lead = input->lead;
        envelopes[i].draw_is_idle = draw_is_idle;
        for (int c = 0; c < CHANNELS; c++) envelopes[i].carried[c] = found->carried[c];
    }
    /* Once a simple probe has shown a fault, the involved ones would only blur it. */
    bool compares = input->kind <= PROBE_BLIP || (input->kind != PROBE_MASH && !found->explained);
    /* A departure takes many runs to prove, and would say less than a fault in `draw` does. */
    if (runner_stride(runner) > 1 && found->rows[ROW_120].found.fault >= FAULT_DRAW)
        compares = false;
    /* Where ticks are slow, they go to the places along the route instead. */
    if (runner_stride(runner) > 1 && input->kind == PROBE_ROUTE) compares = false;

    trace *seen = runner_play(runner, plan.runs, plan.count);
    for (size_t i = 0; seen && i < plan.count; i++) {
        row_record *row = &found->rows[plan.rows[i]];
        const display_run *run = &plan.runs[i];
        if (input->kind == PROBE_IDLE) judge_idle_ticks(found, run, &seen[i], row);
        judge_trace(input->name, run, &seen[i], found->rate, row);
        if (!compares || row->departed) continue;
        replay_display used = display_as_used(run->display, &seen[i], found->rate);
        envelope *against = &envelopes[envelope_class(&used)];
        departure left = envelope_judge(against, runner, &used, &seen[i], rigor_of(input, &used));
        if (!left.kind) continue;
        symptom clues = {input, run, &seen[i], against, idle, left};
        if (input->kind == PROBE_BLIP && symptom_fits(runner, &clues, idle)) {
            found->missed_taps |= input->held;
            continue;
        }
        if (runner->state != RUNNER_GOING) runner->in_doubt = true;
        if (input->kind == PROBE_BLIP && runner->state != RUNNER_GOING) break;
        if ((input->lead.script || input->kind == PROBE_AIR) &&
            !departs_again(runner, &clues, against, &used))
            continue;
        row->departed = input->kind != PROBE_ROUTE; /* a sequence may yet say more of the cause */
        row->drift = left.drift;
        symptom_diagnose(runner, &clues, &row->found);
    }
    traces_free(seen, plan.count);
    batch_free(&plan);
    for (size_t i = 0; i < ENVELOPE_CLASSES; i++) envelope_free(&envelopes[i]);
}

void judge_probe(display_runner *runner, const probe_list *probes, const probe *input,
                 envelope *idle, findings *found) {
    size_t turn = (size_t)(input - probes->items);
    if (input->kind == PROBE_IDLE) learn_rate(runner, probes, found);
    if (input->kind == PROBE_BLIP && effect_grows(runner, input)) return;
    if (input->kind != PROBE_AIR && input->kind != PROBE_RIDE) {
        found->places += input->lead.script != NULL;
        judge_script(runner, input, turn, idle, found);
        return;
    }
    if (found->explained || (input->held & found->air_moves)) return;
    probe fitted;
    if (probe_fit_to_game(runner, input, &fitted)) {
        found->air_moves |= input->held;
        found->places += input->lead.script != NULL;
        judge_script(runner, &fitted, turn, idle, found);
    }
    LIST_FREE(&fitted.script);
}
