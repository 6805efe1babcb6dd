/* While a search looks for its first route, a timer notes 10,000 times a second whether the game's
 * own code is running. The bare rate is that of tick and observe along the route that it found.
 * A game in another process has no such samples. Its bare rate is by the CPU time of that process
 * alone, and the search's by that of both. */
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "bench.h"

enum { SAMPLE_NANOSECONDS = 100000, SEEDS = 5 };

static const double least_bare_seconds = 0.02, least_engine_seconds = 1;

/* Of searching, after which no further seed is begun. A host's speed drifts from one second to the
 * next, so a slow game needs several turns of searching and of playing alone. */
static const double enough_seconds = 15;

typedef struct rates {
    double ticks, seconds; /* until the first route */
    double samples, samples_in_game;
    double bare_seconds; /* that the game alone would take for as many ticks */
} rates;

static volatile sig_atomic_t samples, samples_in_game;
static rates found;
static double began;
static struct target *searching;

static void take_sample(int number) {
    (void)number;
    samples++;
    samples_in_game += agent_inside;
}

static double game_seconds(void) {
    return target_traits(searching)->in_worker ? measure_cpu_seconds() : measure_engine_seconds();
}

static double seconds_now(void) {
    return game_seconds() + (target_traits(searching)->in_worker ? 0 : measure_cpu_seconds());
}

static void note_end(void) {
    if (found.ticks == 0)
        found = (rates){(double)target_ticks(searching), seconds_now() - began, samples,
                        samples_in_game, 0};
}

static bool has_won(void *context, const fh_view *view) {
    (void)context;
    if (view->status == FH_WON) note_end();
    return view->status == FH_WON;
}

static double bare_tick_seconds(struct target *target, const inputs *route) {
    snapshot *start = target_save(target);
    uint64_t first = target_ticks(target);
    double spent = 0;
    double least = target_traits(target)->in_worker ? least_bare_seconds : least_engine_seconds;
    while (route->count && spent < least) {
        double before = game_seconds();
        target_play(target, route);
        spent += game_seconds() - before;
        target_restore(target, start);
        target_observe(target); /* another process restores only with the next request */
    }
    target_release(target, start);
    return route->count ? spent / (double)(target_ticks(target) - first) : 0;
}

static void measure_level(struct target *target, const void *context) {
    search_options options = *(const search_options *)context;
    options.stepper.goal = (goal_predicate){has_won, NULL};
    timer_t timer;
    struct timespec period = {0, SAMPLE_NANOSECONDS};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART},
              NULL);
    if (timer_create(CLOCK_MONOTONIC, NULL, &timer) != 0) return;
    if (target_traits(target)->in_worker)
        timer_settime(timer, 0, &(struct itimerspec){period, period}, NULL);
    searching = target;
    began = seconds_now();
    search_result searched;
    search_run(target, &options, &searched);
    note_end();
    timer_delete(timer);
    found.bare_seconds = found.ticks * bare_tick_seconds(target, &searched.route);
    measure_reply(&found, sizeof found);
    search_result_free(&searched);
}

bool bench_rate(const struct session *session, struct error *error) {
    rates total = {0};
    struct session seeded = *session;
    for (int seed = 0; seed < SEEDS && total.seconds < enough_seconds;
         seed++, seeded.project.seed++) {
        for (size_t i = 0; i < session->levels.count; i++) {
            rates level;
            if (!measure_in_worker(&seeded, session->levels.items[i].name, measure_level, &level,
                                   sizeof level, error))
                return false;
            total = (rates){total.ticks + level.ticks, total.seconds + level.seconds,
                            total.samples + level.samples,
                            total.samples_in_game + level.samples_in_game,
                            total.bare_seconds + level.bare_seconds};
        }
    }
    printf("%s: exploring on one core, over %s ticks\n", session->game.name,
           number_brief((uint64_t)total.ticks).digits);
    printf("  the game alone %9s ticks a second\n",
           number_brief((uint64_t)(total.ticks / total.bare_seconds)).digits);
    printf("  the search     %9s ticks a second, which is %.0f%% of that\n",
           number_brief((uint64_t)(total.ticks / total.seconds)).digits,
           100 * total.bare_seconds / total.seconds);
    if (total.samples > 0)
        printf("  %.0f%% of its time is in the game's code\n",
               100 * total.samples_in_game / total.samples);
    return true;
}
