#include "checks/coverage/coverage.h"

#include "run/budget.h"

/* An allowance is this part of the time that the level's effort would take in bare ticks. Exploring
 * saves and restores all the time, so each of its ticks is priced with that many of both. */
static const double allowance_of_effort = 0.03, snapshots_per_tick = 2;

enum {
    LEAST_ALLOWANCE = 50000, /* ticks, if the budget allows */
    ALLOWANCES_PER_RUN = 6,  /* enough for every stage of the exploration */
    PACE_DIVISOR = 8,        /* the strategies act as in a search with this part of the effort */
    CONFIRM_DIVISOR = 8      /* this part of a budget is kept for confirming findings */
};

uint64_t coverage_allowance(const level_context *level) {
    const target_costs *costs = &level->game->traits.costs;
    uint64_t effort = level_effort(level), least = effort / ALLOWANCES_PER_RUN;
    if (least > LEAST_ALLOWANCE) least = LEAST_ALLOWANCE;
    double seconds = allowance_of_effort * (double)effort * costs->tick / 1e9;
    uint64_t ticks =
        budget_count(seconds, costs->tick + snapshots_per_tick * (costs->save + costs->restore));
    return ticks > least ? ticks : least;
}

uint64_t coverage_spendable(uint64_t ticks) {
    return ticks - ticks / CONFIRM_DIVISOR;
}

/* Sets `finished` if the level's route wins. The replay is not one of the check's findings. */
static bool try_route(level_context *level, struct result *result) {
    replay played;
    bool lived = level_record(level, START_COLD, &level->route, &played, result);
    level->finished = lived && played.end == REPLAY_WON;
    replay_free(&played);
    if (!lived) return false;
    free(result->replay_text);
    result->replay_text = NULL;
    return true;
}

/* Where reach has not run, half of the budget may go on a route to explore from. */
static bool find_route(level_context *level, struct result *result) {
    if (level->finished || level->checks & CHECK_SET(CHECK_REACH)) return true;
    level_recall_route(level);
    if (level->route.count && !try_route(level, result)) return false;
    if (level->finished) return true;
    search_options options = level_search_options(level);
    options.stepper.budget = level_ticks_left(level) / 2;
    options.old_route = level->saved;
    search_result found;
    bool lived = level_search(level, &options, &found, result);
    inputs_copy(&level->route, &found.route);
    if (lived && found.verdict == VERDICT_FOUND) lived = try_route(level, result);
    search_result_free(&found);
    return lived;
}

static void coverage_job(struct target *target, const void *options) {
    text reply = {0};
    coverage_explore(target, options, &reply);
    worker_reply(&reply);
}

bool level_cover(level_context *level, check_id asking, coverage_report *out,
                 struct result *result) {
    *out = (coverage_report){0};
    bool first = !level->coverage.count;
    if (first && !find_route(level, result)) return false;

    coverage_client clients[CHECK_COUNT];
    coverage_options options = {.search = level_search_options(level),
                                .route = &level->route,
                                .allowance = coverage_allowance(level),
                                .clients = clients,
                                .context = level};
    uint64_t affordable = level_ticks_left(level) / ALLOWANCES_PER_RUN;
    if (options.allowance > affordable) options.allowance = affordable;
    options.search.stepper.budget = level_effort(level) / PACE_DIVISOR;
    for (check_id id = 0; id < CHECK_COUNT; id++) {
        if (!level->observers[id]) continue;
        if (id == asking) options.payer = options.client_count;
        clients[options.client_count++] = (coverage_client){
            level->observers[id], .reports = id >= asking && level->checks & CHECK_SET(id),
            .budget =
                coverage_spendable(id == asking ? level_ticks_left(level) : level_budget(level))};
    }
    if (first && !level_work(level, START_SEARCH, coverage_job, &options, &level->coverage, result))
        return false;
    *out = coverage_read(&level->coverage, options.payer);
    result->ticks = first ? result->ticks - out->others_ticks : result->ticks + out->own_ticks;
    return true;
}

char *coverage_describe(const coverage_summary *summary) {
    if (summary->exhaustive)
        return string_format("all %s states", number_brief(summary->states).digits);
    return string_format("%s ticks of play in %s places", number_brief(summary->ticks).digits,
                         number_brief(summary->cells).digits);
}

void coverage_conclude(const level_context *level, const coverage_report *report, bool cut_short,
                       struct result *result) {
    const coverage_summary *summary = &report->summary;
    if (cut_short)
        result_judge(result, OUTCOME_UNKNOWN, "budget",
                     "not settled in %s ticks (raise --budget); nothing was found so far",
                     number_brief(level_budget(level)).digits);
    result_approximate(result, "inputs: %s", level->inputs->description);
    for (size_t i = 0; i < report->approximated.count; i++)
        string_list_add(&result->approximated, report->approximated.items[i]);
    result_detail(result, "coverage",
                  json_pack("{sb sI sI}", "exhaustive", summary->exhaustive, "places",
                            (json_int_t)summary->cells, "ticks", (json_int_t)summary->ticks));
}
