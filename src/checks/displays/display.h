/* Simulated displays: which ones a game is run on, and when each has its frames.
 *
 * A display's clock starts at zero and its first frame comes one period later, which suits a loop
 * that counts from zero as well as one that counts from its first frame. */
#pragma once

#include "base/random.h"
#include "project/replay.h"

/* The rows of the table by display. The last two get their moment from each probe. */
enum { ROW_30, ROW_STEADY = 3, ROW_60, ROW_120 = 7, ROW_144, ROW_240 = 10, ROW_360 };
enum { ROW_STALLS = 14, ROW_BACK, ROWS };

typedef struct display_row {
    const char *name;
    replay_display display;
    int rank; /* a fault on several displays is reported for the highest: the commonest */
} display_row;

extern const display_row display_rows[ROWS];

/* Frames at exactly a multiple of the tick rate leave it to rounding whether each has a tick, or
 * whether a step reaches a wall. This much slower they do not, and are still not a quarter of a
 * tick late after two minutes. */
static inline double display_detuned(double hz) {
    return hz - hz / 100000;
}

/* The longest that a frame lasts, in seconds, leaving out a stall. */
double display_period(const replay_display *display);

/* The seconds that a sound game may lose to a stall, or to the clock stepping back. */
double display_disruption(const replay_display *display);

typedef struct display_text {
    char words[160];
} display_text;

/* "144 Hz", "144 Hz from 3.50 s on", or "60 Hz with a 500 ms stall at 1.20 s". */
display_text display_describe(const replay_display *display);

typedef struct frame_clock {
    replay_display display;
    rng random;
    double due;    /* of the last frame, before the noise on its timestamp */
    double time;   /* of the last frame, in seconds that never go back */
    double offset; /* what the game's clock reads, less `time` */
    uint64_t frames;
    bool disrupted;
} frame_clock;

frame_clock frame_clock_start(const replay_display *display);

/* Moves on to the next frame. */
void frame_clock_advance(frame_clock *clock);
