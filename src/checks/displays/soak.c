/* Leaves a level running for a long time at 60 and 144 Hz, for faults that build up: a heap that
 * keeps growing, a creep out of bounds, a loop that gathers speed. */
#include <math.h>

#include "checks/displays/judge.h"
#include "run/budget.h"

static const size_t rows[] = {ROW_60, ROW_144};

/* In seconds of game time. A long soak is as many ticks as cost `effort_seconds`, within limits.
 * No leak is reported of less than `least_deciding_soak`, which gives a cache time to fill. */
static const double short_soak = 30, least_long_soak = 120, most_long_soak = 1800;
static const double least_deciding_soak = 480, effort_seconds = 0.25;

static const double least_leak_bytes = 256; /* in the second half of a soak */
static const double memory_share = 0.25;    /* of memory_mb, that a soak may allocate if it leaks */
enum { DOUBLINGS = 3 };

double soak_seconds(const display_runner *runner) {
    uint64_t ticks = budget_count(effort_seconds, runner->level->game->traits.costs.tick);
    return fmax(least_long_soak, fmin(most_long_soak, floor((double)ticks / runner->tick_hz)));
}

/* The least that the heap holds from `time` on. */
static double floor_from(const trace *seen, double time) {
    int64_t least = INT64_MAX;
    for (size_t i = seen->samples.count; i-- && seen->samples.items[i].time >= time;)
        if (seen->samples.items[i].live < least) least = seen->samples.items[i].live;
    return (double)least;
}

/* The bytes that the heap gained in the run's second half, or 0 unless it keeps growing: its floor
 * must rise each time that the run's length doubles, and by no less than before. A cache that fills
 * does not, nor does garbage that is collected; an array that keeps doubling does. */
static double heap_growth(const trace *seen) {
    double end = LIST_LAST(&seen->samples).time, rise = 0;
    if (end < SOAK_LEAST_SECONDS) return 0;
    for (int i = DOUBLINGS; i > 0; i--) {
        double next = floor_from(seen, ldexp(end, 1 - i)) - floor_from(seen, ldexp(end, -i));
        if (next <= 0 || next < rise) return 0;
        rise = next;
    }
    return rise;
}

/* Whether the heap's floor rises in each of the run's last two quarters, as a late leak's does. */
static bool grows_at_last(const trace *seen) {
    double end = LIST_LAST(&seen->samples).time, middle = floor_from(seen, 0.75 * end);
    double rise = fmin(middle - floor_from(seen, 0.5 * end), floor_from(seen, end) - middle);
    return end >= SOAK_LEAST_SECONDS && rise >= least_leak_bytes / 2;
}

/* Taps `buttons` in turn, and returns the seconds that the game lasted. A heap that grows through a
 * shortened soak gets a full one in which to level off, or as much of one as memory allows. */
static double soak(display_runner *runner, size_t row, uint32_t buttons, double seconds,
                   findings *found) {
    const char *name = buttons ? "taps of the buttons in turn" : "no input";
    double full = fmax(soak_seconds(runner), least_deciding_soak), lasted = 0;
    for (bool decides = seconds >= full, again = true; again; decides = true) {
        inputs script = {0};
        probe_tap_in_turn(runner, buttons, seconds, &script);
        display_run run = {.display = display_rows[row].display, .script = &script, .sparse = true};
        trace *seen = runner_play(runner, &run, 1);
        runner->in_doubt |= !seen && lasted > 0;
        again = false;
        if (seen) {
            judge_trace(name, &run, seen, found->rate, &found->rows[row]);
            const sample *last = &LIST_LAST(&seen->samples);
            lasted = last->view.status == FH_PLAYING ? seconds : last->time;
            double growth = heap_growth(seen);
            if (decides && growth >= least_leak_bytes)
                finding_offer(
                    &found->leak, FAULT_LEAK,
                    string_format("the live heap keeps growing, by %s bytes a second: it holds %s "
                                  "bytes after %.0f s",
                                  number_rounded(growth / (last->time / 2)).digits,
                                  number_brief((uint64_t)last->live).digits, last->time),
                    last, name, &run);
            again = !decides &&
                    (growth > 0 || (seconds >= soak_seconds(runner) && grows_at_last(seen)));
            double room = memory_share * (double)(runner->level->project->memory_mb << 20);
            if (again) seconds = fmin(full, seconds * fmax(1, room / (double)seen->allocated));
        }
        traces_free(seen, 1);
        LIST_FREE(&script);
    }
    return lasted;
}

void soak_run(display_runner *runner, bool is_long, findings *found) {
    double seconds = is_long ? soak_seconds(runner) : short_soak, least = INFINITY;
    /* Where ticks are slow, the long soak has only the display with the most frames. */
    size_t first = is_long && runner_stride(runner) > 1 ? COUNT_OF(rows) - 1 : 0;
    if (is_long) {
        /* A script ends on a whole tap, so each display is left a second to spare. */
        double left = (double)runner_ticks_left(runner) / runner->tick_hz;
        size_t displays = COUNT_OF(rows) - first;
        seconds = fmin(seconds, floor(left / (double)displays) - 1);
    }
    if (found->leak.fault || seconds <= found->soak_wanted) return;
    for (size_t i = first; i < COUNT_OF(rows) && !found->leak.fault; i++) {
        double lasted = soak(runner, rows[i], UINT32_MAX, seconds, found);
        /* Taps may walk the player into a pit. */
        uint32_t calm = lasted < seconds && !found->leak.fault ? probe_calm_buttons(runner) : 0;
        if (calm) lasted = fmax(lasted, soak(runner, rows[i], calm, seconds, found));
        if (lasted < seconds && !found->leak.fault)
            lasted = fmax(lasted, soak(runner, rows[i], 0, seconds, found));
        least = fmin(least, lasted);
    }
    found->soak_wanted = seconds;
    found->soaked = least;
}
