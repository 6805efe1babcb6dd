#include "checks/coverage/coverage.h"

#include <math.h>

#include "checks/coverage/plausible.h"
#include "run/budget.h"
#include "search/core/rollout.h"
#include "search/strategy/scheduler.h"

/* An allowance is this part of the time that the level's effort would take in bare ticks. Exploring
 * saves and restores all the time, so each of its ticks is priced with that many of both. */
static const double allowance_of_effort = 0.03, snapshots_per_tick = 2;

/* If the budget allows, it is at least as many ticks as take this long, within these limits. */
static const double least_seconds = 10, least_ticks[] = {22000, 50000};

enum {
    ALLOWANCES_PER_RUN = 6, /* enough for every stage of the exploration */
    PACE_DIVISOR = 8,       /* the strategies act as in a search with this part of the effort */
    CONFIRM_DIVISOR = 8,    /* this part of a budget is kept for confirming findings */
    REPORT_DIVISOR = 4,     /* and this part of the rest for the payer's report */
    IDLE_RUNS = 4,
    TINY_LEVEL_CELLS = 256,
    PROOF_TICKS_PER_CELL = 600 /* most proofs in the softlock agreement test take fewer */
};

/* The stages of the exploration, in eighths of the allowance. */
enum { PROOF_EIGHTHS = 2, FIRST_EIGHTHS = 1, FLAGS_EIGHTHS = 1, MAIN_EIGHTHS = 6 };

uint64_t coverage_allowance(const level_context *level) {
    const target_costs *costs = &level->game->traits.costs;
    double price = costs->tick + snapshots_per_tick * (costs->save + costs->restore);
    double effort = (double)level_effort(level);
    double least = fmax(least_ticks[0], (double)budget_count(least_seconds, price));
    least = fmin(fmin(least, least_ticks[1]), effort / ALLOWANCES_PER_RUN);
    double seconds = allowance_of_effort * effort * costs->tick / 1e9;
    double ticks = fmax(least, (double)budget_count(seconds, price));
    /* A budget above the default buys more in proportion. */
    return (uint64_t)(ticks * (1 + (double)level_surplus(level) / effort));
}

uint64_t coverage_spendable(uint64_t ticks) {
    return ticks - ticks / CONFIRM_DIVISOR;
}

/* Sets `finished` if the level's route wins. The replay is not one of the check's findings. False
 * if `result` has been judged. */
static bool try_route(level_context *level, struct result *result) {
    replay played;
    bool lived = level_record(level, START_COLD, &level->route, &played, result);
    level->finished = lived && played.end == REPLAY_WON;
    bool won = level->finished;
    if (won) win_scrutinize(level, &played, result);
    replay_free(&played);
    if (!lived || won != level->finished) return false;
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

/* The stepper's goal, which is never reached. */
static bool notify_observers(void *context, const fh_view *view) {
    coverage_run *run = context;
    run->summary.won |= view->status == FH_WON;
    for (check_id id = 0; id < CHECK_COUNT; id++)
        if (run->work[id]) run->level->observers[id]->tick(run, run->work[id]);
    return false;
}

/* True if every state was visited. */
static bool run_strategies(coverage_run *run, scheduler *strategies) {
    struct explorer *explorer = &run->explorer;
    struct stepper *stepper = &explorer->stepper;
    uint64_t eighth = run->allowance / 8;
    explorer_follow(explorer, &run->level->route);
    if (scheduler_favor(strategies, &exhaustive_strategy, PROOF_EIGHTHS * eighth) ||
        scheduler_run(strategies, FIRST_EIGHTHS * eighth) == VERDICT_EXHAUSTED)
        return true;

    /* Once the flags are inferred, the route maps to other cells. */
    scheduler_favor(strategies, &flags_strategy, FLAGS_EIGHTHS * eighth);
    explorer_follow(explorer, &run->level->route);

    /* Some faults need time to pass, and the strategies seldom stand still. */
    for (unsigned i = 0; i < IDLE_RUNS; i++) {
        uint32_t any = rng_below(&stepper->random, (uint32_t)explorer->archive.elites.count);
        explorer_restore(explorer, i ? &explorer->archive.elites.items[any].at : &stepper->start);
        rollout_idle(explorer, stepper->longest_wait);
    }
    if (scheduler_run(strategies, MAIN_EIGHTHS * eighth) == VERDICT_EXHAUSTED) return true;
    if (!explorer->flags.in_use)
        scheduler_favor(strategies, &flags_strategy, FLAGS_EIGHTHS * eighth);

    /* If the level has turned out to be tiny, a proof that is under way is worth finishing. */
    uint64_t cells = explorer->archive.cells.count, proof = cells * PROOF_TICKS_PER_CELL;
    return cells <= TINY_LEVEL_CELLS &&
           scheduler_favor(strategies, &exhaustive_strategy,
                           proof < run->allowance ? proof : run->allowance);
}

static void explore(coverage_run *run, string_list *approximated) {
    const coverage_observer *const *observers = run->level->observers;
    struct explorer *explorer = &run->explorer;
    coverage_summary *summary = &run->summary;
    scheduler *strategies = scheduler_open(explorer, run->search.memory_bytes);
    explorer->graph = &run->graph;
    run->stage = COVERAGE_EXPLORING;
    summary->exhaustive = run_strategies(run, strategies);
    for (check_id id = 0; id < CHECK_COUNT; id++)
        if (observers[id] && observers[id]->explore) observers[id]->explore(run, run->work[id]);
    summary->cut_short = explorer->stepper.halt == HALT_BUDGET;
    summary->reports_ground = explorer->stepper.reports_ground;
    summary->states = run->graph.numbers.count;
    summary->cells = explorer->archive.cells.count - explorer->archive.duplicates;
    summary->ticks = target_ticks(explorer->stepper.target);
    scheduler_describe(strategies, run->search.unit, approximated);
    scheduler_close(strategies);
}

/* Replies with the summary, what was approximated, and each observer's ticks and findings. */
static void coverage_job(struct target *target, const void *plan) {
    coverage_run run = *(const coverage_run *)plan;
    const level_context *level = run.level;
    for (check_id id = 0; id < CHECK_COUNT; id++) {
        if (!level->observers[id]) continue;
        run.work[id] = memory_new(1, level->observers[id]->size);
        if (level->observers[id]->open) level->observers[id]->open(&run, run.work[id]);
    }
    uint64_t payers_budget = coverage_spendable(level_ticks_left(level));
    stepper_options capped = run.search.stepper;
    capped.goal = (goal_predicate){notify_observers, &run};
    capped.budget = payers_budget / REPORT_DIVISOR * (REPORT_DIVISOR - 1);
    bool playing = target_observe(target)->status == FH_PLAYING;
    explorer_open(&run.explorer, target, &capped);
    run.explorer.stepper.options.budget = run.search.stepper.budget;

    string_list approximated = {0};
    if (playing) {
        explore(&run, &approximated);
    } else {
        run.summary.exhaustive = true;
        run.summary.states = 1;
    }
    text reply = {0};
    WIRE_PUT(&reply, run.summary);
    wire_put_strings(&reply, &approximated);
    string_list_free(&approximated);

    run.stage = COVERAGE_REPORTING;
    for (check_id id = 0; id < CHECK_COUNT; id++) {
        if (!level->observers[id]) continue;
        text findings = {0};
        uint64_t began = target_ticks(target);
        stepper_extend(&run.explorer.stepper, id == run.payer
                                                  ? payers_budget - run.summary.ticks
                                                  : coverage_spendable(level_budget(level)));
        bool wanted = id >= run.payer && level->checks & CHECK_SET(id);
        level->observers[id]->report(&run, run.work[id], wanted ? &findings : NULL);
        uint64_t ticks = target_ticks(target) - began;
        WIRE_PUT(&reply, ticks);
        WIRE_PUT(&reply, findings.count);
        if (findings.count) text_add(&reply, findings.items, findings.count);
        LIST_FREE(&findings);
    }
    for (check_id id = 0; id < CHECK_COUNT; id++) free(run.work[id]);
    state_graph_free(&run.graph);
    explorer_close(&run.explorer);
    worker_reply(&reply);
}

bool level_cover(level_context *level, check_id asking, coverage_report *out,
                 struct result *result) {
    *out = (coverage_report){0};
    bool first = !level->coverage.count;
    if (first) {
        if (!find_route(level, result)) return false;
        coverage_run plan = {.level = level,
                             .payer = asking,
                             .search = level_search_options(level),
                             .allowance = coverage_allowance(level)};
        uint64_t affordable = level_ticks_left(level) / ALLOWANCES_PER_RUN;
        if (plan.allowance > affordable) plan.allowance = affordable;
        plan.search.stepper.budget = level_effort(level) / PACE_DIVISOR;
        if (!level_work(level, START_SEARCH, coverage_job, &plan, &level->coverage, result))
            return false;
    }
    wire in = wire_open(&level->coverage);
    WIRE_GET(&in, out->summary);
    wire_get_strings(&in, &out->approximated);
    for (check_id id = 0; id < CHECK_COUNT; id++) {
        if (!level->observers[id]) continue;
        uint64_t ticks;
        size_t size;
        if (!WIRE_GET(&in, ticks) || !WIRE_GET(&in, size) || size > in.left) break;
        if (id == asking) out->findings = (wire){.next = in.next, .left = size};
        in.next += size;
        in.left -= size;
        /* level_work charged every report to the first check; each moves to its own. */
        if (first && id != asking) result->ticks -= ticks;
        if (!first && id == asking) result->ticks += ticks;
    }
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
