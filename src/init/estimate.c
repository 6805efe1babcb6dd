#include "init/estimate.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "checks/coverage/coverage.h"
#include "report/status.h"

enum {
    /* The rhythm of a search: it restores a state, plays on, and saves now and then. */
    HELD_TICKS = 10,
    HOLDS_A_ROLLOUT = 10,
    /* Cold starts. */
    REACH_STARTS = 2,
    FULL_STARTS = 5
};

static const double measuring_seconds = 0.5;

typedef struct range {
    double least, most;
} range;

/* Ticks on most levels of the games in docs/performance.md. The checks after reach are in units of
 * the coverage run's allowance. */
static const range route_ticks = {5e3, 200e3}, red_ticks = {100e3, 1e6},
                   other_allowances = {0.5, 12};

static void measure_job(struct target *target, const void *context) {
    const input_set *choices = context;
    rng random = {0};
    double began = clock_seconds(), seconds = 0;
    while (seconds < measuring_seconds) {
        target_reset(target);
        bool playing = true;
        for (int i = 0; playing && i < HOLDS_A_ROLLOUT && seconds < measuring_seconds; i++) {
            uint32_t held =
                choices->masks.items[rng_below(&random, (uint32_t)choices->masks.count)];
            for (int tick = 0; playing && tick < HELD_TICKS; tick++)
                playing = target_step(target, held)->status == FH_PLAYING;
            target_release(target, target_save(target));
            seconds = clock_seconds() - began;
        }
    }
    text reply = {0};
    WIRE_PUT(&reply, seconds);
    worker_reply(&reply);
}

bool rate_measure(const struct session *session, game_rate *out, struct error *error) {
    launch wanted = session_launch(session, session->levels.items[0].name);
    wanted.brief = true;
    worker_report report;
    double began = clock_seconds(), seconds;
    worker_run(&wanted, measure_job, &session->inputs, &report);
    wire in = wire_open(&report.reply);
    bool ok = (report.end == WORKER_DONE && WIRE_GET(&in, seconds)) ||
              FAIL(error, "%s: cannot measure the game: %s", wanted.level, report.cause);
    if (ok) *out = (game_rate){(double)report.ticks / seconds, clock_seconds() - began - seconds};
    worker_report_free(&report);
    return ok;
}

static range seconds_for(range ticks, double starts, game_rate rate) {
    return (range){ticks.least / rate.ticks_a_second + starts * rate.start_seconds,
                   ticks.most / rate.ticks_a_second + starts * rate.start_seconds};
}

static void add_line(text *out, const char *subject, range seconds) {
    char *least = duration_describe(seconds.least), *most = duration_describe(seconds.most);
    if (seconds.most < 1) {
        text_printf(out, "  %-32sunder 1 s\n", subject);
    } else {
        text_printf(out, "  %-32s%s to %s\n", subject, least, most);
    }
    free(most);
    free(least);
}

static range at_most(range ticks, double budget) {
    return (range){fmin(ticks.least, budget), fmin(ticks.most, budget)};
}

char *estimate_describe(const struct session *session, game_rate rate, unsigned cores) {
    level_context game = session_context(session);
    double budget = (double)level_budget(&game), allowance = (double)coverage_allowance(&game);
    range route = at_most(route_ticks, budget);
    range full = seconds_for((range){route.least + other_allowances.least * allowance,
                                     route.most + other_allowances.most * allowance},
                             FULL_STARTS, rate);
    text out = {0};
    text_printf(&out, "%s runs %s ticks a second here, and starts in %.2f s. Expect roughly:\n",
                session->game.name, number_brief((uint64_t)round(rate.ticks_a_second)).digits,
                rate.start_seconds);
    add_line(&out, "a first route for a level", seconds_for(route, REACH_STARTS, rate));
    add_line(&out, "a red level", seconds_for(at_most(red_ticks, budget), FULL_STARTS, rate));
    add_line(&out, "the full check of a level", full);
    size_t levels = session->levels.count;
    double turns = ceil((double)levels / cores);
    char *all =
        string_format("all %zu levels, on %u core%s ", levels, cores, cores == 1 ? "" : "s");
    if (levels > 1) add_line(&out, all, (range){full.least * turns, full.most * turns});
    free(all);
    char *longest = duration_describe(budget / rate.ticks_a_second);
    text_printf(&out, "One check gives up after %s ticks (%s); --time-limit bounds a whole run.\n",
                number_brief((uint64_t)budget).digits, longest);
    free(longest);
    return text_take(&out);
}
