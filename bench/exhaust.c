/* The exhaustive rung alone, on a long level that cannot be won. Its frontier is small beside the
 * states that it visits, and is counted in with them. */
#include <stdio.h>

#include "bench.h"
#include "search/rung.h"

typedef struct proof {
    double ticks, seconds, states, bytes;
} proof;

static void prove(host *running, const void *context) {
    static survey land; /* it ends with the worker */
    walk_options options = ((const search_options *)context)->walk;
    options.budget = UINT64_MAX / 2;
    survey_open(&land, running, &options);
    void *work = memory_new(1, exhaust_rung.size);
    double held = measure_peak_bytes(), began = measure_cpu_seconds();
    turn taken = TURN_WORKED;
    while (taken == TURN_WORKED) taken = exhaust_rung.take_turn(&land, work);
    double ticks = (double)host_ticks(running);
    proof made = {ticks, measure_cpu_seconds() - began, ticks / (double)options.mask_count,
                  measure_peak_bytes() - held};
    if (taken == TURN_EXHAUSTED) measure_reply(&made, sizeof made);
    free(work);
}

bool bench_exhaust(error *why) {
    setup_options options = {.target = TRACK};
    settings_put(&options.changes, "ENDLESS", 1);
    setup ready;
    bool ok = setup_open_game(&options, &ready, why);
    if (ok) printf("%-22s %16s %22s\n", "exhausting", "ticks a second", "peak bytes for a state");
    for (const char *const *level = WORDS("20", "30", "45"); ok && *level; level++) {
        proof made;
        ok = measure_in_worker(&ready, *level, prove, &made, sizeof made, why);
        if (ok)
            printf("  %6s states %23s %22.1f\n", number_brief((uint64_t)made.states).digits,
                   number_brief((uint64_t)(made.ticks / made.seconds)).digits,
                   made.bytes / made.states);
    }
    setup_free(&ready);
    setup_options_free(&options);
    return ok;
}
