#include "search/search.h"

#include "search/attempt.h"
#include "search/repair.h"
#include "search/shorten.h"
#include "search/team.h"

/* A gap is named even when the budget is spent, from this share of it. */
enum { NAMING_DIVISOR = 16 };

/* Naming the gap ends in an attack on it, which may cross it. Then the climb goes on. */
static verdict climb_to_the_gap(survey *land, team *lanes, const search_options *options,
                                search_result *out) {
    walker *walk = &land->walk;
    uint64_t reserve = walk->options.budget / NAMING_DIVISOR, last_tick = walk->last_tick;
    for (;;) {
        walk->last_tick = last_tick - reserve;
        verdict reached = team_climb(lanes);
        walk->last_tick = last_tick;
        if (reached == VERDICT_FOUND) return reached;
        walk->halt = HALT_NONE;
        uint64_t ground = land->map.ground_found;
        attempt_the_gap(land, options->old_route, &out->gap, &out->route);
        if (walk->halt == HALT_FOUND) return VERDICT_FOUND;
        if (reached != VERDICT_DRY) return reached;
        if (walk->halt) return VERDICT_BUDGET;
        if (land->map.ground_found == ground) return reached;
    }
}

static verdict find(survey *land, team *lanes, const search_options *options, search_result *out) {
    walker *walk = &land->walk;
    if (walk->halt == HALT_FOUND) return VERDICT_FOUND;
    if (host_observe(walk->host)->status != FH_PLAYING) return VERDICT_EXHAUSTED;
    out->repaired = options->old_route && repair(land, options->old_route);
    return climb_to_the_gap(land, lanes, options, out);
}

void search_run(host *running, const search_options *options, search_result *out) {
    *out = (search_result){0};
    survey land;
    walker *walk = &land.walk;
    survey_open(&land, running, &options->walk);
    team *lanes = team_open(&land, options);
    out->verdict = find(&land, lanes, options, out);
    if (out->verdict == VERDICT_FOUND) {
        inputs_copy(&out->route, &walk->route);
        shorten(walk, walk->options.quest, out->repaired ? SHORTEN_PRESSES : SHORTEN_ALL,
                &out->route);
    } else {
        team_describe(lanes, &out->approximated);
    }
    team_close(lanes);
    walker_return(walk, &walk->start);
    survey_close(&land);
}
