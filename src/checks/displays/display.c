#include "checks/displays/display.h"

#include <math.h>
#include <stdio.h>

#define NOISY(rate) .hz = (rate), .noise_ms = 0.5

const display_row display_rows[ROWS] = {
    [ROW_30] = {"30 Hz", {NOISY(30)}, 2},
    {"50 Hz", {NOISY(50)}, 1},
    {"59.94 Hz", {NOISY(59.94)}, 1},
    [ROW_STEADY] = {"60 Hz, steady", {.hz = 60}, 5},
    [ROW_60] = {"60 Hz", {NOISY(60)}, 1},
    {"75 Hz", {NOISY(75)}, 1},
    {"90 Hz", {NOISY(90)}, 1},
    [ROW_120] = {"120 Hz", {NOISY(120)}, 4},
    [ROW_144] = {"144 Hz", {NOISY(144)}, 3},
    {"165 Hz", {NOISY(165)}, 1},
    {"240 Hz", {NOISY(240)}, 1},
    [ROW_360] = {"360 Hz", {NOISY(360)}, 1},
    {"48 to 144 Hz", {NOISY(144), .down_to = 48}, 1},
    {"60 Hz, 12 ms pauses", {NOISY(60), .pause_ms = 12}, 1},
    [ROW_STALLS] = {"60 Hz, stalls", {NOISY(60), .stall_ms = 500}, 0},
    [ROW_BACK] = {"60 Hz, clock back", {NOISY(60), .back_ms = 250}, 0},
};

static const double pauses_a_second = 2;

/* The most noise, as a share of the period. Frames stay in order. */
static const double most_noise = 0.2;

double display_period(const replay_display *display) {
    return 1 / (display->down_to != 0 ? display->down_to : display->hz) + display->pause_ms / 1000;
}

double display_disruption(const replay_display *display) {
    return (display->stall_ms + display->back_ms) / 1000;
}

display_text display_describe(const replay_display *display) {
    text out = {0};
    if (display->down_to != 0) text_printf(&out, "%g to ", display->down_to);
    text_printf(&out, "%.4g Hz", display->hz);
    if (display->until != 0) text_printf(&out, " from %.2f s on", display->until);
    if (display->pause_ms != 0) text_printf(&out, " with %g ms pauses", display->pause_ms);
    if (display->stall_ms != 0) text_printf(&out, " with a %g ms stall", display->stall_ms);
    if (display->back_ms != 0) text_printf(&out, " with the clock %g ms back", display->back_ms);
    if (display_disruption(display) != 0) text_printf(&out, " at %.2f s", display->at);
    display_text result;
    snprintf(result.words, sizeof result.words, "%s", out.items);
    LIST_FREE(&out);
    return result;
}

frame_clock frame_clock_start(const replay_display *display) {
    return (frame_clock){.display = *display, .random = {(uint64_t)display->seed}};
}

static double noise(frame_clock *clock) {
    double most = most_noise / clock->display.hz;
    return fmax(-most, fmin(most, rng_normal(&clock->random) * clock->display.noise_ms / 1000));
}

void frame_clock_advance(frame_clock *clock) {
    const replay_display *display = &clock->display;
    if ((double)++clock->frames <= round(display->until * display->was_hz)) {
        clock->time = clock->due = (double)clock->frames / display->was_hz;
        return;
    }
    double length = 1 / display->hz;
    if (display->down_to != 0) length += rng_unit(&clock->random) * (1 / display->down_to - length);
    if (rng_unit(&clock->random) < pauses_a_second * length) length += display->pause_ms / 1000;
    clock->due += length + noise(clock);
    if (!clock->disrupted && clock->due >= display->at) {
        clock->disrupted = true;
        clock->due = fmax(clock->due, display->at + display->stall_ms / 1000);
        clock->offset = -display->back_ms / 1000;
    }
    clock->time = clock->due + noise(clock);
}
