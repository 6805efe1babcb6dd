/* The exhaustive strategy alone, on a long level that cannot be won. Its frontier is small beside
 * the states that it visits, and is counted in with them. */
#include <stdio.h>

#include "bench.h"
#include "search/strategy/strategy.h"

typedef struct proof {
    double ticks, seconds, states, bytes;
} proof;

static void prove(struct target *target, const void *context) {
    static struct explorer explorer; /* it ends with the worker */
    stepper_options options = ((const search_options *)context)->stepper;
    options.budget = UINT64_MAX / 2;
    explorer_open(&explorer, target, &options);
    void *work = memory_new(1, exhaustive_strategy.size);
    double held = measure_peak_bytes(), began = measure_cpu_seconds();
    turn taken = TURN_WORKED;
    while (taken == TURN_WORKED) taken = exhaustive_strategy.take_turn(&explorer, work);
    double ticks = (double)target_ticks(target);
    proof made = {ticks, measure_cpu_seconds() - began, ticks / (double)options.mask_count,
                  measure_peak_bytes() - held};
    if (taken == TURN_EXHAUSTED) measure_reply(&made, sizeof made);
    free(work);
}

bool bench_exhaust(struct error *error) {
    session_options options = {.target = TRACK};
    settings_put(&options.changes, "ENDLESS", 1);
    struct session session;
    bool ok = session_open_game(&options, &session, error);
    if (ok) printf("%-22s %16s %22s\n", "exhausting", "ticks a second", "peak bytes for a state");
    for (const char *const *level = WORDS("20", "30", "45"); ok && *level; level++) {
        proof made;
        ok = measure_in_worker(&session, *level, prove, &made, sizeof made, error);
        if (ok)
            printf("  %6s states %23s %22.1f\n", number_brief((uint64_t)made.states).digits,
                   number_brief((uint64_t)(made.ticks / made.seconds)).digits,
                   made.bytes / made.states);
    }
    session_free(&session);
    session_options_free(&options);
    return ok;
}
