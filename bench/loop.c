/* Schedulers on simulated displays. docs/performance.md defines the measures. */
#include <math.h>
#include <stdio.h>

#include <foothold/loop.h>

#include "base/random.h"
#include "bench.h"

enum { SEEDS = 100, RUN_SECONDS = 600, TICK_HZ = 60, LONGEST_WINDOW = 12 };

static const double noise = 0.0005, tick_seconds = 1.0 / TICK_HZ;

typedef struct scheduler {
    fh_loop loop;
    double last, accumulated;
    double steps;
    double drawn; /* the game time on the screen */
} scheduler;

/* Returns how many times the game was updated. */
typedef uint32_t method(scheduler *self, double now);

static int do_nothing(void *game, fh_tick *tick) {
    (void)game, (void)tick;
    return 0;
}

static uint32_t ours(scheduler *self, double now) {
    uint32_t ticks = fh_loop_frame(&self->loop, &(fh_frame){.now = now}, do_nothing, NULL).ticks;
    self->steps += ticks;
    self->drawn = (self->steps - 1 + fh_loop_alpha(&self->loop)) * tick_seconds;
    return ticks;
}

static uint32_t accumulator(scheduler *self, double now) {
    uint32_t ticks = 0;
    for (self->accumulated += now - self->last; self->accumulated >= tick_seconds; ticks++)
        self->accumulated -= tick_seconds;
    self->last = now;
    self->steps += ticks;
    self->drawn = (self->steps - 1) * tick_seconds + self->accumulated;
    return ticks;
}

static uint32_t capped_delta(scheduler *self, double now) {
    self->drawn += fmin(now - self->last, tick_seconds);
    self->last = now;
    return 1;
}

typedef struct display {
    double hz;
    uint32_t window, ticks; /* an even cadence has this many ticks in this many frames */
} display;

static const display displays[] = {{60, 1, 1}, {59.94, 1, 1}, {120, 2, 1}, {144, 12, 5}};

typedef struct score {
    double uneven, drift, judder;
} score;

static score run_once(method *step, display screen, uint64_t seed) {
    rng random = {seed};
    double period = 1 / screen.hz, begin = 1000 + rng_unit(&random);
    scheduler self = {.last = begin, .accumulated = rng_unit(&random) * tick_seconds};
    uint32_t frames = (uint32_t)(RUN_SECONDS * screen.hz), recent[LONGEST_WINDOW] = {0};
    uint32_t in_window = 0, uneven = 0;
    double squares = 0, least = INFINITY, most = -INFINITY, sum = 0;
    step(&self, begin + noise * rng_normal(&random));
    for (uint32_t frame = 1; frame <= frames; frame++) {
        double before = self.drawn, wall = frame * period;
        uint32_t ticks = step(&self, begin + wall + noise * rng_normal(&random));
        in_window += ticks - recent[frame % screen.window];
        recent[frame % screen.window] = ticks;
        uneven += frame >= screen.window && in_window != screen.ticks;
        squares += (self.drawn - before - period) * (self.drawn - before - period);
        least = fmin(least, self.drawn - wall);
        most = fmax(most, self.drawn - wall);
        sum += self.drawn - wall;
    }
    return (score){100.0 * uneven / frames, fmax(most - sum / frames, sum / frames - least),
                   sqrt(squares / frames)};
}

static void print_row(const char *name, method *step, bool has_ticks) {
    double drift = 0, judder = 0;
    printf("%-22s", name);
    for (size_t i = 0; i < COUNT_OF(displays); i++) {
        score mean = {0};
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            score one = run_once(step, displays[i], seed);
            mean.uneven += one.uneven / SEEDS;
            mean.judder += one.judder / SEEDS;
            drift = fmax(drift, one.drift);
        }
        judder = fmax(judder, mean.judder);
        if (has_ticks) printf(" %7.4f", mean.uneven);
        if (!has_ticks) printf(" %7s", "-");
    }
    printf(" %9.1f %10.4f\n", drift * 1000, judder * 1000);
}

bool bench_loop(struct error *error) {
    (void)error;
    printf("%-22s %31s %9s %10s\n", "the loop", "uneven % at 60/59.94/120/144 Hz", "drift ms",
           "judder ms");
    print_row("fh_loop", ours, true);
    print_row("plain accumulator", accumulator, true);
    print_row("steps of min(dt, 1/60)", capped_delta, false);
    printf("%-22s %7.4f %7.4f %7.4f %7.4f %9.1f %10.4f\n", "target", 0.01, 0.11, 0.01, 0.01,
           1000 * tick_seconds, 0.013);
    return true;
}
