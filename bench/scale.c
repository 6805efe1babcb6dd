/* How the cost of reach grows with the length of a level, and with the number of them. */
#include <malloc.h>
#include <stdio.h>

#include "base/file.h"
#include "bench.h"

enum { SEEDS = 10, LEVELS = 500, GAUGE_EVERY = 256 /* ticks */ };

#define MANY (BUILD_DIR "/bench/many/foothold.ini")
#define LISTED(count) (BUILD_DIR "/bench/track_" #count ".so")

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

static void search_level(struct target *target, const void *context) {
    size_t held = heap_bytes();
    gauge seen = {0, held};
    search_options options = *(const search_options *)context;
    options.stepper.goal = (goal_predicate){has_won, &seen};
    search_result found;
    search_run(target, &options, &found);
    cost spent = {(double)target_ticks(target), (double)(seen.peak_bytes - held)};
    if (found.verdict == VERDICT_FOUND) measure_reply(&spent, sizeof spent);
    search_result_free(&found);
}

static bool mean_cost(struct session *session, const char *level, cost *mean, struct error *error) {
    *mean = (cost){0};
    for (session->project.seed = 1; session->project.seed <= SEEDS; session->project.seed++) {
        cost one;
        if (!measure_in_worker(session, level, search_level, &one, sizeof one, error)) return false;
        *mean = (cost){mean->ticks + one.ticks / SEEDS, mean->bytes + one.bytes / SEEDS};
    }
    return true;
}

static bool bench_length(struct error *error) {
    static const char *const lengths[] = {"10", "100", "1000"};
    struct session session;
    cost last = {0}, next;
    bool ok = session_open_game(&(session_options){.target = TRACK}, &session, error);
    printf("%-18s %9s %7s %9s %7s\n", "a level's length", "ticks", "times", "heap MB", "times");
    for (size_t i = 0; ok && i < COUNT_OF(lengths); i++) {
        if (!(ok = mean_cost(&session, lengths[i], &next, error))) break;
        printf("  %6s stretches %9s %7.1f %9.1f %7.1f\n", lengths[i],
               number_brief((uint64_t)next.ticks).digits, i ? next.ticks / last.ticks : 1,
               next.bytes / 1e6, i ? next.bytes / last.bytes : 1);
        last = next;
    }
    session_free(&session);
    return ok;
}

static bool bench_count(struct error *error) {
    text config = {0};
    text_printf(&config, "[game]\nmodule = ../track.so\nlevels = 10");
    for (int i = 1; i < LEVELS; i++) text_printf(&config, ",\n  10-%d", i);
    timing took;
    bool ok = file_write(MANY, config.items, config.count, error) &&
              measure_command(WORDS("check", MANY, "--only=reach", "--save"), 2, &took, error) &&
              measure_command(WORDS("check", MANY, "--only=reach"), 2, &took, error);
    if (ok) printf("%d levels with saved routes: %.2f s on two cores\n", LEVELS, took.seconds);
    LIST_FREE(&config);
    return ok;
}

/* A level should cost the same however many others there are. */
static bool bench_listed(struct error *error) {
    timing few, many;
    bool ok = measure_command(WORDS("check", LISTED(500), "--only=reach"), 2, &few, error) &&
              measure_command(WORDS("check", LISTED(5000), "--only=reach"), 2, &many, error);
    if (ok)
        printf("5,000 levels that the game lists: %.1f s of CPU, %.1f times that of 500\n",
               many.cpu_seconds, many.cpu_seconds / few.cpu_seconds);
    return ok;
}

bool bench_scale(struct error *error) {
    return bench_length(error) && bench_count(error) && bench_listed(error);
}
