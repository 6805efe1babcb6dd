/* How the cost of reach grows with the length of a level, and with the number of them. */
#include <stdio.h>

#include "base/file.h"
#include "bench.h"

enum { SEEDS = 10, LEVELS = 500 };

#define MANY (BUILD_DIR "/bench/many/foothold.ini")

typedef struct cost {
    double ticks, bytes;
} cost;

static void search_level(host *running, const void *context) {
    double held = measure_peak_bytes();
    search_result found;
    search_run(running, context, &found);
    cost spent = {(double)host_ticks(running), measure_peak_bytes() - held};
    if (found.verdict == VERDICT_FOUND) measure_reply(&spent, sizeof spent);
    search_result_free(&found);
}

static bool mean_cost(setup *ready, const char *level, cost *mean, error *why) {
    *mean = (cost){0};
    for (ready->project.seed = 1; ready->project.seed <= SEEDS; ready->project.seed++) {
        cost one;
        if (!measure_in_worker(ready, level, search_level, &one, sizeof one, why)) return false;
        *mean = (cost){mean->ticks + one.ticks / SEEDS, mean->bytes + one.bytes / SEEDS};
    }
    return true;
}

static bool bench_length(error *why) {
    setup ready;
    cost plain, tenfold;
    bool ok = setup_open_game(&(setup_options){.target = TRACK}, &ready, why) &&
              mean_cost(&ready, "10", &plain, why) && mean_cost(&ready, "100", &tenfold, why);
    if (ok)
        printf("a level ten times as long: %.1f times the ticks (%s), %.1f times the memory (%.1f "
               "MB)\n",
               tenfold.ticks / plain.ticks, number_brief((uint64_t)tenfold.ticks).digits,
               tenfold.bytes / plain.bytes, tenfold.bytes / 1e6);
    setup_free(&ready);
    return ok;
}

static bool bench_count(error *why) {
    text config = {0};
    text_printf(&config, "[game]\nmodule = ../track.so\nlevels = 10");
    for (int i = 1; i < LEVELS; i++) text_printf(&config, ",\n  10-%d", i);
    timing took;
    bool ok = file_write(MANY, config.items, config.count, why) &&
              measure_command(WORDS("check", MANY, "--only=reach", "--save"), 2, &took, why) &&
              measure_command(WORDS("check", MANY, "--only=reach"), 2, &took, why);
    if (ok) printf("%d levels with saved routes: %.2f s on two cores\n", LEVELS, took.seconds);
    LIST_FREE(&config);
    return ok;
}

bool bench_scale(error *why) {
    return bench_length(why) && bench_count(why);
}
