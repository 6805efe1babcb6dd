#include "search/search.h"

#include "search/gap/attempt.h"
#include "search/route/repair.h"
#include "search/route/shorten.h"
#include "search/strategy/islands.h"

/* A gap is named even when the budget is spent, from this share of it. */
enum { NAMING_DIVISOR = 16 };

/* Naming the gap ends in a hill climb on it, which may cross it. Then the search goes on. */
static verdict search_to_the_gap(struct explorer *explorer, struct islands *islands,
                                 const search_options *options, search_result *out) {
    struct stepper *stepper = &explorer->stepper;
    uint64_t reserve = stepper->options.budget / NAMING_DIVISOR, last_tick = stepper->last_tick;
    for (;;) {
        stepper->last_tick = last_tick - reserve;
        verdict reached = islands_run(islands);
        stepper->last_tick = last_tick;
        if (reached == VERDICT_FOUND) return reached;
        stepper->halt = HALT_NONE;
        uint64_t ground = explorer->archive.ground_found;
        attempt_the_gap(explorer, options->old_route, &out->gap, &out->route);
        if (stepper->halt == HALT_FOUND) return VERDICT_FOUND;
        if (reached != VERDICT_STALLED) return reached;
        if (stepper->halt) return VERDICT_BUDGET;
        if (explorer->archive.ground_found == ground) return reached;
    }
}

static verdict find(struct explorer *explorer, struct islands *islands,
                    const search_options *options, search_result *out) {
    struct stepper *stepper = &explorer->stepper;
    if (stepper->halt == HALT_FOUND) return VERDICT_FOUND;
    if (target_observe(stepper->target)->status != FH_PLAYING) return VERDICT_EXHAUSTED;
    out->repaired = options->old_route && repair(explorer, options->old_route);
    return search_to_the_gap(explorer, islands, options, out);
}

void search_run(struct target *target, const search_options *options, search_result *out) {
    *out = (search_result){0};
    struct explorer explorer;
    struct stepper *stepper = &explorer.stepper;
    explorer_open(&explorer, target, &options->stepper);
    struct islands *islands =
        islands_open(&explorer, options->memory_bytes, options->unit, options->in_islands);
    out->verdict = find(&explorer, islands, options, out);
    if (out->verdict == VERDICT_FOUND) {
        inputs_copy(&out->route, &stepper->route);
        shorten(stepper, stepper->options.goal, out->repaired ? SHORTEN_PRESSES : SHORTEN_ALL,
                &out->route);
    } else {
        islands_describe(islands, &out->approximated);
    }
    islands_close(islands);
    stepper_restore(stepper, &stepper->start);
    explorer_close(&explorer);
}
