/* The bare rate is that of the game's tick and observe along the route that the search found, with
 * a return to the start after each pass. */
#include <stdio.h>

#include "bench.h"
#include "checks/subject.h"

static const double least_bare_seconds = 0.05;

typedef struct rates {
    double search_ticks, search_seconds;
    double bare_seconds; /* that the game alone would take for as many ticks */
} rates;

static double bare_tick_seconds(host *running, const inputs *route) {
    snapshot *start = host_save(running);
    uint64_t first = host_ticks(running);
    double began = measure_cpu_seconds(), spent = 0;
    while (route->count && spent < least_bare_seconds) {
        for (size_t i = 0; i < route->count; i++)
            for (uint32_t tick = 0; tick < route->items[i].ticks; tick++)
                host_step(running, route->items[i].held);
        host_restore(running, start);
        spent = measure_cpu_seconds() - began;
    }
    host_release(running, start);
    return route->count ? spent / (double)(host_ticks(running) - first) : 0;
}

static void measure_level(host *running, const void *context) {
    search_result found;
    double began = measure_cpu_seconds();
    search_run(running, context, &found);
    rates level = {(double)host_ticks(running), measure_cpu_seconds() - began, 0};
    level.bare_seconds = level.search_ticks * bare_tick_seconds(running, &found.route);
    text reply = {0};
    WIRE_PUT(&reply, level);
    worker_reply(&reply);
    search_result_free(&found);
}

static bool add_level(const setup *ready, const char *name, rates *total, error *why) {
    search_options options = subject_search_options(&(subject){.setup = ready});
    launch wanted = setup_launch(ready, name);
    worker_report report;
    worker_run(&wanted, measure_level, &options, &report);
    wire in = wire_open(&report.reply);
    rates level;
    bool ok = WIRE_GET(&in, level) || FAIL(why, "%s: %s", name, report.cause);
    total->search_ticks += level.search_ticks;
    total->search_seconds += level.search_seconds;
    total->bare_seconds += level.bare_seconds;
    worker_report_free(&report);
    return ok;
}

bool bench_rate(const setup *ready, error *why) {
    rates total = {0};
    for (size_t i = 0; i < ready->levels.count; i++)
        if (!add_level(ready, ready->levels.items[i].name, &total, why)) return false;
    printf("%s: ticks a second on one core, over %s ticks\n", ready->game.name,
           number_brief((uint64_t)total.search_ticks).digits);
    printf("  the game alone %9s\n",
           number_brief((uint64_t)(total.search_ticks / total.bare_seconds)).digits);
    printf("  the search     %9s  (%.0f%% of that)\n",
           number_brief((uint64_t)(total.search_ticks / total.search_seconds)).digits,
           100 * total.bare_seconds / total.search_seconds);
    return true;
}
