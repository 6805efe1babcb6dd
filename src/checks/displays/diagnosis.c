#include "checks/displays/diagnosis.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* A speed explains a run if it leaves this share of the misfit at full speed, or less. */
static const double good_fit = 0.2;

/* Speeds from 0.09 to 13 are tried, 1% apart. */
static const double speed_step = 1.01;
enum { SLOWEST_STEP = -240, FASTEST_STEP = 260, LEAST_FITTED_FRAMES = 5, MOST_REPEATS = 9 };

static char *departure_describe(const departure *found, const lead_in *lead) {
    char how[40] = "by ticks alone";
    if (lead->script) snprintf(how, sizeof how, "at %.4g Hz", lead->hz);
    static const char *const names[CHANNELS] = {"x", "y", "the resource"};
    const sample *at = &found->at;
    if (found->kind == DEPARTURE_ENDING)
        return string_format("the player %s at %.2f s, but not %s",
                             at->view.status == FH_WON ? "wins" : "dies", at->time, how);
    if (found->kind == DEPARTURE_SAME_MODE)
        return string_format("the mode has not changed by %.2f s, as it does %s", at->time, how);
    if (found->kind == DEPARTURE_MODE)
        return string_format("the mode is %" PRIu64 " in room %" PRIu32 " at %.2f s, but not %s",
                             at->view.mode, at->view.room, at->time, how);
    return string_format(
        "%s %s %.4g at %.2f s, where %s %.4g at the nearest", names[found->channel],
        found->kind == DEPARTURE_PEAK ? "peaks at" : "is", channel_of(at, found->channel), at->time,
        lead->script ? "the tick rate gives" : "ticks alone give", found->expected);
}

/* How far the run is from the script's own, were the game to go at `speed` from tick `from` on. */
static double misfit(const symptom *clues, double tick_hz, double from, double speed) {
    const trace *own = &clues->left->runs.items[0];
    double sum = 0, count = 0;
    for (size_t i = 0; i < clues->seen->samples.count; i++) {
        const sample *at = &clues->seen->samples.items[i];
        double since = trace_seconds(clues->seen, at) * tick_hz - from,
               tick = round(from + since * speed);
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

bool symptom_fits(display_runner *runner, const symptom *clues, envelope *other) {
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
        repeated.is_rough = runner_stride(runner) > 1;
        doubled = symptom_fits(runner, clues, &repeated);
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
    if (is_press && !disrupted && LIST_LAST(&clues->seen->samples).view.status == FH_PLAYING &&
        symptom_fits(runner, clues, clues->idle))
        return FAULT_LOST_PRESS;
    /* Along the route, it may be only a platform that goes too fast. */
    *speed = disrupted || input->lead.script ? 0 : fitted_speed(clues, runner->tick_hz);
    if (*speed != 0) return FAULT_SPEED;
    if (input->kind == PROBE_RIDE || input->kind == PROBE_MOVES) return FAULT_DIFFERS;
    bool in_y = found->channel == CHANNEL_Y;
    if (is_press && !in_y && is_doubled(runner, clues)) return FAULT_DOUBLED_PRESS;
    return disrupted ? FAULT_STALL : in_y ? FAULT_ARC : FAULT_DIFFERS;
}

void symptom_diagnose(display_runner *runner, const symptom *clues, finding *kept) {
    static const char *const verdicts[] = {[FAULT_DIFFERS] = "the game goes differently",
                                           [FAULT_STALL] = "the game goes astray",
                                           [FAULT_ARC] = "the player's arc differs",
                                           [FAULT_DOUBLED_PRESS] = "a press counts more than once",
                                           [FAULT_LOST_PRESS] = "a press is lost"};
    double speed = 0;
    fault kind = classify(runner, clues, &speed);
    char *evidence = departure_describe(&clues->departure, &clues->input->lead);
    char *what = kind == FAULT_SPEED
                     ? string_format("the game runs at %.2g times its speed: %s", speed, evidence)
                     : string_format("%s: %s", verdicts[kind], evidence);
    finding_offer(kept, kind, what, &clues->departure.at, clues->input->name, clues->run);
    free(evidence);
}
