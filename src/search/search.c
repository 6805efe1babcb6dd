#include "search/search.h"

#include "search/gap/attempt.h"
#include "search/route/repair.h"
#include "search/route/shorten.h"
#include "search/strategy/islands.h"

/* A gap is named even when the budget is spent, from this share of it. */
enum { NAMING_DIVISOR = 16 };

/* After a stall, naming it takes at most this share of the search so far. */
enum { STALLED_NAMING_DIVISOR = 16, LEAST_NAMING_TICKS = 4000 };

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
        uint64_t now = target_ticks(stepper->target);
        uint64_t naming = (now - stepper->first_tick) / STALLED_NAMING_DIVISOR + LEAST_NAMING_TICKS;
        bool capped = reached == VERDICT_STALLED && naming < stepper_ticks_left(stepper);
        if (capped) stepper->last_tick = now + naming;
        attempt_the_gap(explorer, options->old_route, &out->gap, &out->route);
        stepper->last_tick = last_tick;
        if (capped && stepper->halt == HALT_BUDGET) stepper->halt = HALT_NONE;
        if (stepper->halt == HALT_FOUND) return VERDICT_FOUND;
        if (reached != VERDICT_STALLED) return reached;
        if (stepper->halt) return VERDICT_BUDGET;
        if (explorer->archive.ground_found == ground) return reached;
    }
}

typedef struct extent {
    bool met_death;
    size_t ground_tiles;
} extent;

static extent search_once(struct target *target, const search_options *options,
                          search_result *out) {
    *out = (search_result){0};
    struct explorer explorer;
    struct stepper *stepper = &explorer.stepper;
    explorer_open(&explorer, target, &options->stepper);
    struct islands *islands =
        islands_open(&explorer, options->memory_bytes, options->unit, options->in_islands);
    scheduler_limit_stall(islands_scheduler(islands), options->old_route, options->rerouting);
    if (stepper->halt == HALT_FOUND) {
        out->verdict = VERDICT_FOUND;
    } else if (target_observe(target)->status != FH_PLAYING) {
        out->verdict = VERDICT_EXHAUSTED;
    } else {
        repairer *repair = options->old_route ? repair_open(&explorer, options->old_route) : NULL;
        out->repaired = repair && repair_run(repair);
        scheduler_rejoin(islands_scheduler(islands), repair);
        out->verdict = search_to_the_gap(&explorer, islands, options, out);
        if (repair) repair_close(repair);
    }
    if (out->verdict == VERDICT_FOUND) {
        inputs_copy(&out->route, &stepper->route);
        shorten_found(stepper, out->repaired ? SHORTEN_PRESSES : SHORTEN_ALL, &out->route);
    } else {
        out->moved = stepper->saw_motion || explorer.archive.tiles.count > 1;
        out->stall = scheduler_stall(islands_scheduler(islands));
        islands_describe(islands, &out->approximated);
    }
    islands_close(islands);
    stepper_restore(stepper, &stepper->start);
    extent seen = {stepper->met_death, explorer.archive.ground_tiles};
    explorer_close(&explorer);
    return seen;
}

/* Few levels need a death, so the search goes through deaths only once it has failed without. */
void search_run(struct target *target, const search_options *options, search_result *out) {
    uint64_t began = target_ticks(target);
    uint32_t deaths = target_life(target)->deaths, allowed = target_allow_deaths(target, deaths);
    extent living = search_once(target, options, out);
    target_allow_deaths(target, allowed);
    bool failed = out->verdict == VERDICT_EXHAUSTED || out->verdict == VERDICT_STALLED;
    if (!failed || allowed <= deaths || !living.met_death) return;

    search_options rest = *options;
    uint64_t spent = target_ticks(target) - began;
    rest.stepper.budget -= spent < rest.stepper.budget ? spent : rest.stepper.budget;
    search_result first = *out;
    extent dying = search_once(target, &rest, out);
    if (out->verdict != VERDICT_FOUND && dying.ground_tiles <= living.ground_tiles) {
        /* Dying led nowhere new, and the first search has the simpler attempt. */
        out->gap = first.gap;
        inputs_copy(&out->route, &first.route);
    }
    search_result_free(&first);
}

void search_result_free(search_result *found) {
    LIST_FREE(&found->route);
    string_list_free(&found->approximated);
}

void wire_put_search_result(text *out, const search_result *found) {
    WIRE_PUT(out, found->verdict);
    wire_put_inputs(out, &found->route);
    WIRE_PUT(out, found->repaired);
    WIRE_PUT(out, found->moved);
    WIRE_PUT(out, found->gap);
    WIRE_PUT(out, found->stall);
    wire_put_strings(out, &found->approximated);
}

void wire_get_search_result(wire *in, search_result *found) {
    WIRE_GET(in, found->verdict);
    wire_get_inputs(in, &found->route);
    WIRE_GET(in, found->repaired);
    WIRE_GET(in, found->moved);
    WIRE_GET(in, found->gap);
    WIRE_GET(in, found->stall);
    wire_get_strings(in, &found->approximated);
}
