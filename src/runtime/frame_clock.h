/* The time at which a frame will really be shown, estimated from noisy timestamps.
 *
 * A display's frames are evenly spaced, so this fits a line to their timestamps by least squares,
 * one frame at a time. Unlike a filter on the deltas, a line cannot drift from the clock. The fit
 * forgets as soon as the timestamps leave the line, so on a variable-refresh display it follows
 * them as they are. */
#pragma once

#include <foothold/loop.h>

static const double longest_memory = 600; /* frames */
static const double most_noise = 0.003;   /* seconds; a timestamp farther off the line is real */
static const double most_bias = 0.0007;   /* and so is a run of them that averages this */

static inline double magnitude(double value) {
    return value < 0 ? -value : value;
}

/* floor(), for magnitudes below 2^63, without libm. */
static inline double whole_part(double value) {
    double whole = (double)(int64_t)value;
    return whole > value ? whole - 1 : whole;
}

static inline bool clock_has_begun(const fh_loop_clock *clock) {
    return clock->memory > 0;
}

static inline void clock_begin(fh_loop_clock *clock, double now) {
    *clock = (fh_loop_clock){.last = now, .smooth = now, .memory = 1};
}

/* A call that follows the last much too closely is the same frame again. */
static inline bool clock_is_same_frame(const fh_loop_clock *clock, double now) {
    double elapsed = now - clock->last;
    if (elapsed == 0) return true;
    if (elapsed < -most_noise || elapsed > most_noise) return false;
    if (clock->memory < 2) return elapsed < 0;
    return clock->smooth + clock->period - now > most_noise;
}

static inline void clock_advance(fh_loop_clock *clock, double now) {
    /* A display that misses a frame stays on its line. */
    double frames = 1, elapsed = now - clock->smooth;
    if (clock->memory > 30 && elapsed > clock->period + most_noise && elapsed < 4.5 * clock->period)
        frames = whole_part(elapsed / clock->period + 0.5);
    double expected = clock->smooth + frames * clock->period, error = now - expected;
    if (clock->memory < 2 || magnitude(error) > most_noise) {
        *clock = (fh_loop_clock){now, now, now - clock->last, 0, 2};
        return;
    }
    clock->bias += (error * frames - clock->bias) / 8;
    double count = clock->memory < longest_memory ? clock->memory + 1 : longest_memory;
    if (magnitude(clock->bias) > most_bias && count > 6) count /= 2;
    clock->smooth = expected + error * (4 * count - 2) / (count * (count + 1));
    clock->period += error * 6 / (count * (count + 1));
    clock->memory = count;
    clock->last = now;
}
