#include "checks/displays/diagnose.h"

#include <inttypes.h>
#include <math.h>

static char *departure_describe(const departure *found) {
    static const char *const names[CHANNELS] = {"x", "y", "the resource"};
    const sample *at = &found->at;
    if (found->kind == DEPARTURE_ENDING)
        return string_format("the player %s at %.2f s, but not by ticks alone",
                             at->status == FH_WON ? "wins" : "dies", at->time);
    if (found->kind == DEPARTURE_SAME_MODE)
        return string_format("the mode has not changed by %.2f s, as it does by ticks alone",
                             at->time);
    if (found->kind == DEPARTURE_MODE)
        return string_format("the mode is %" PRIu64 " in room %" PRIu32
                             " at %.2f s, but not by ticks alone",
                             at->mode, at->room, at->time);
    return string_format("%s %s %.4g at %.2f s, where ticks alone give %.4g at the nearest",
                         names[found->channel], found->kind == DEPARTURE_PEAK ? "peaks at" : "is",
                         at->value[found->channel], at->time, found->expected);
}

/* How far the run is from the script's own, were the game to go at `speed` from tick `from` on. */
static double misfit(const symptom *sick, double tick_hz, double from, double speed) {
    const trace *own = &sick->left->runs.items[0];
    double sum = 0, count = 0;
    for (size_t i = 0; i < sick->seen->samples.count; i++) {
        const sample *at = &sick->seen->samples.items[i];
        double since = at->time * tick_hz - from, tick = round(from + since * speed);
        if (since < 0) continue;
        if (tick >= (double)own->samples.count) break;
        for (int c = 0; c < CHANNELS; c++)
            sum += fabs(at->value[c] - own->samples.items[(size_t)tick].value[c]);
        count++;
    }
    return count > 4 ? sum / count : INFINITY;
}

/* The speed at which the run is the script's own, or 0 if no speed explains it. */
static double fitted_speed(const symptom *sick, double tick_hz) {
    double from = sick->tried->begin, best = 0, least = 0.2 * misfit(sick, tick_hz, from, 1);
    for (int step = -240; step <= 260; step++) {
        double speed = pow(1.01, step), off = misfit(sick, tick_hz, from, speed);
        if (!(off < least)) continue;
        least = off;
        best = speed;
    }
    return fabs(best - 1) > SPEED_TOLERANCE ? best : 0;
}

static bool is_press(const probe *tried) {
    return tried->kind == PROBE_HOLD || tried->kind == PROBE_TAP || tried->kind == PROBE_BLIP;
}

static bool fits(stage *on, const symptom *sick, envelope *other) {
    return !envelope_judge(other, on, &sick->shown->display, sick->seen, RIGOR_FINE).kind;
}

/* Whether the run is that of the press made several times. Two ticks see it in a slow frame, and
 * in a stall as many as the loop catches up on. */
static bool is_doubled(stage *on, const symptom *sick) {
    const replay_display *display = &sick->shown->display;
    double ticks = (display_period(display) + display_disruption(display)) * on->tick_hz;
    bool doubled = false;
    for (unsigned count = 2; count <= fmin(ticks + 1.5, 9) && !doubled; count++) {
        inputs script = {0};
        probe_vary_press(sick->tried, 1, count, &script);
        envelope repeated = {.script = &script, .period = sick->left->period};
        doubled = fits(on, sick, &repeated);
        envelope_free(&repeated);
        LIST_FREE(&script);
    }
    return doubled;
}

static fault classify(stage *on, const symptom *sick, double *speed) {
    const probe *tried = sick->tried;
    const departure *found = &sick->departure;
    bool disrupted = display_disruption(&sick->shown->display) != 0;
    if (disrupted && tried->kind != PROBE_BLIP) return FAULT_STALL;
    if (is_press(tried) && LIST_LAST(&sick->seen->samples).status == FH_PLAYING &&
        fits(on, sick, sick->idle))
        return FAULT_LOST_PRESS;
    *speed = disrupted ? 0 : fitted_speed(sick, on->tick_hz);
    if (*speed != 0) return FAULT_SPEED;
    bool in_y = found->channel == CHANNEL_Y;
    if (is_press(tried) && !in_y && is_doubled(on, sick)) return FAULT_DOUBLED_PRESS;
    return disrupted ? FAULT_STALL : in_y ? FAULT_ARC : FAULT_DIFFERS;
}

void diagnose(stage *on, const symptom *sick, finding *kept) {
    static const char *const verdicts[] = {[FAULT_DIFFERS] = "the game goes differently",
                                           [FAULT_STALL] = "the game goes astray",
                                           [FAULT_ARC] = "the player's arc differs",
                                           [FAULT_DOUBLED_PRESS] = "a press counts more than once",
                                           [FAULT_LOST_PRESS] = "a press is lost"};
    double speed = 0;
    fault kind = classify(on, sick, &speed);
    char *evidence = departure_describe(&sick->departure);
    char *what = kind == FAULT_SPEED
                     ? string_format("the game runs at %.2g times its speed: %s", speed, evidence)
                     : string_format("%s: %s", verdicts[kind], evidence);
    finding_offer(kept, kind, what, &sick->departure.at, sick->tried->name, sick->shown);
    free(evidence);
}
