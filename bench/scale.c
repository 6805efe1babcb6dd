/* How the cost of reach grows with the length of a level, and with the number of them. */
#include <malloc.h>
#include <stdio.h>

#include "base/file.h"
#include "bench.h"

enum { SEEDS = 10, LEVELS = 500, GAUGE_EVERY = 256 /* ticks */ };

#define MANY (BUILD_DIR "/bench/many/foothold.ini")

typedef struct cost {
    double ticks, bytes;
} cost;

typedef struct gauge {
    uint64_t ticks;
    size_t peak_bytes;
} gauge;

/* Resident pages would not do: a short level fits in those that the worker was born with. */
static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static bool has_won(void *context, const fh_view *view) {
    gauge *seen = context;
    size_t bytes = seen->ticks++ % GAUGE_EVERY ? 0 : heap_bytes();
    if (bytes > seen->peak_bytes) seen->peak_bytes = bytes;
    return view->status == FH_WON;
}

static void search_level(host *running, const void *context) {
    size_t held = heap_bytes();
    gauge seen = {0, held};
    search_options options = *(const search_options *)context;
    options.walk.quest = (quest){has_won, &seen};
    search_result found;
    search_run(running, &options, &found);
    cost spent = {(double)host_ticks(running), (double)(seen.peak_bytes - held)};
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
    static const char *const lengths[] = {"10", "100", "1000"};
    setup ready;
    cost last = {0}, next;
    bool ok = setup_open_game(&(setup_options){.target = TRACK}, &ready, why);
    printf("%-18s %9s %7s %9s %7s\n", "a level's length", "ticks", "times", "heap MB", "times");
    for (size_t i = 0; ok && i < COUNT_OF(lengths); i++) {
        if (!(ok = mean_cost(&ready, lengths[i], &next, why))) break;
        printf("  %6s stretches %9s %7.1f %9.1f %7.1f\n", lengths[i],
               number_brief((uint64_t)next.ticks).digits, i ? next.ticks / last.ticks : 1,
               next.bytes / 1e6, i ? next.bytes / last.bytes : 1);
        last = next;
    }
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
