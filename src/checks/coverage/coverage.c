#include "checks/coverage/coverage.h"

#include <math.h>

#include "checks/coverage/doors.h"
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
enum {
    SCENE_EIGHTHS = 2,
    DOOR_EIGHTHS = 4,
    TRANSITION_EIGHTHS = 16,
    BEYOND_EIGHTHS = 4,
    MINOR_TRANSITION_EIGHTHS = 1
};

/* Finding doors and trying transitions take few snapshots, so they may have more ticks than their
 * eighths: this many, or as many bare ticks as take this long. */
static const double sweep_ticks = 60000, sweep_seconds = 4;
static const double door_ticks = 250000, door_seconds = 16;
static const double mode_ticks = 120000, mode_seconds = 1;

/* Of one random walk: some faults need a long history, and no new ground. */
static const double longest_walk_seconds = 120, longest_style_seconds = 5;

uint64_t coverage_least_allowance(const level_context *level) {
    const target_costs *costs = &level->game->traits.costs;
    double price = costs->tick + snapshots_per_tick * (costs->save + costs->restore);
    double effort = (double)level_effort(level);
    double least = fmax(least_ticks[0], (double)budget_count(least_seconds, price));
    least = fmin(fmin(least, least_ticks[1]), effort / ALLOWANCES_PER_RUN);
    double seconds = allowance_of_effort * effort * costs->tick / 1e9;
    return (uint64_t)fmax(least, (double)budget_count(seconds, price));
}

uint64_t coverage_allowance(const level_context *level) {
    double more = (double)level_surplus(level) / (double)level_effort(level);
    return (uint64_t)((double)coverage_least_allowance(level) * (1 + more));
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

bool coverage_find_route(level_context *level, struct result *result) {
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
    struct stepper *stepper = &run->explorer.stepper;
    if (run->stage == COVERAGE_EXPLORING) transitions_watch(&run->transitions, stepper);
    if (run->stage != COVERAGE_REPORTING && stepper->now.air_ticks && !stepper->now.tainted)
        pause_finder_tick(&run->pauses, stepper);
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

/* The strategies stop when they have nothing new to map. What a larger budget has left then goes on
 * random walks from all over the archive, until the target has run `last_tick` ticks. */
static void walk_at_random(struct explorer *explorer, uint64_t last_tick) {
    struct stepper *stepper = &explorer->stepper;
    while (!stepper->halt && target_ticks(stepper->target) < last_tick) {
        bool goes_on = explorer_restore(explorer, explorer_any_elite(explorer));
        uint32_t ticks =
            rng_span(&stepper->random, stepper_ticks_in(stepper, longest_walk_seconds));
        uint64_t style = 0;
        for (uint32_t tick = 0, restyle = 0; goes_on && tick < ticks;) {
            if (tick >= restyle) {
                style = rng_next(&stepper->random);
                restyle =
                    tick + 1 +
                    rng_below(&stepper->random, stepper_ticks_in(stepper, longest_style_seconds));
            }
            input_run next = style_next(stepper, style);
            for (; goes_on && next.ticks; next.ticks--, tick++)
                goes_on = explorer_step(explorer, next.held) == STEP_MAPPED;
        }
    }
}

/* Raises `ticks` toward `wanted`, within `seconds` of bare ticks and half of the ticks left. */
static uint64_t raise_if_cheap(const coverage_run *run, uint64_t ticks, double wanted,
                               double seconds) {
    double quick = (double)budget_count(seconds, run->level->game->traits.costs.tick);
    double half_left = (double)stepper_ticks_left(&run->explorer.stepper) / 2;
    return (uint64_t)fmax((double)ticks, fmin(fmin(wanted, quick), half_left));
}

/* This takes only ticks that are to spare, so it never leaves a check unsettled. */
static void try_transitions(coverage_run *run, scheduler *strategies) {
    struct explorer *explorer = &run->explorer;
    if (explorer->stepper.halt) return;
    uint64_t eighth = run->allowance / 8;
    uint64_t spare = stepper_ticks_left(&explorer->stepper) /
                     (SCENE_EIGHTHS + DOOR_EIGHTHS + TRANSITION_EIGHTHS + BEYOND_EIGHTHS);
    if (eighth > spare) eighth = spare;
    controls buttons = controls_learn(explorer);
    doors_probe_route(explorer, &buttons, &run->level->route, SCENE_EIGHTHS * eighth);
    doors_sweep(explorer, &buttons,
                raise_if_cheap(run, DOOR_EIGHTHS * eighth, sweep_ticks, sweep_seconds));
    uint64_t minor =
        raise_if_cheap(run, MINOR_TRANSITION_EIGHTHS * eighth, mode_ticks, mode_seconds);
    uint64_t ticks = TRANSITION_EIGHTHS * eighth;
    if (transitions_have_door(&run->transitions))
        ticks = raise_if_cheap(run, ticks, door_ticks, door_seconds);
    transitions_try(&run->transitions, explorer, &buttons, &run->level->route, ticks, minor);
    if (run->transitions.doors_tried) scheduler_run(strategies, BEYOND_EIGHTHS * eighth);
}

static void explore(coverage_run *run, string_list *approximated) {
    const coverage_observer *const *observers = run->level->observers;
    struct explorer *explorer = &run->explorer;
    coverage_summary *summary = &run->summary;
    scheduler *strategies = scheduler_open(explorer, run->search.memory_bytes);
    explorer->graph = &run->graph;
    run->stage = COVERAGE_EXPLORING;
    summary->exhaustive = run_strategies(run, strategies);
    uint64_t least = coverage_least_allowance(run->level);
    if (!summary->exhaustive && run->allowance > least) {
        uint64_t spent = target_ticks(explorer->stepper.target);
        walk_at_random(explorer, (spent > run->allowance ? spent : run->allowance) +
                                     (run->allowance - least) / 2);
    }
    for (check_id id = 0; id < CHECK_COUNT; id++)
        if (observers[id] && observers[id]->explore) observers[id]->explore(run, run->work[id]);
    summary->cut_short = explorer->stepper.halt == HALT_BUDGET;
    if (!summary->exhaustive) try_transitions(run, strategies);
    summary->transitions = run->transitions.tried;
    transitions_free(&run->transitions);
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
        bool wanted = id >= run.payer && run.readers & CHECK_SET(id);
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

static bool make_run(level_context *level, coverage_run plan, struct result *result) {
    uint64_t affordable = level_ticks_left(level) / ALLOWANCES_PER_RUN;
    if (plan.allowance > affordable) plan.allowance = affordable;
    plan.search.stepper.budget = level_effort(level) / PACE_DIVISOR;
    return level_work(level, START_SEARCH, coverage_job, &plan, &level->coverage, result);
}

/* `first`: the run has just been made, at the cost of `result`. */
static void read_report(const level_context *level, check_id asking, bool first,
                        coverage_report *out, struct result *result) {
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
}

bool level_cover(level_context *level, check_id asking, coverage_report *out,
                 struct result *result) {
    *out = (coverage_report){0};
    bool first = !level->coverage.count;
    if (first) {
        if (!coverage_find_route(level, result)) return false;
        coverage_run plan = {.level = level,
                             .payer = asking,
                             .readers = level->checks,
                             .search = level_search_options(level),
                             .allowance = coverage_allowance(level)};
        if (!make_run(level, plan, result)) return false;
    }
    read_report(level, asking, first, out, result);
    return true;
}

bool level_cover_afresh(level_context *level, check_id asking, uint64_t seed, uint64_t allowance,
                        coverage_report *out, struct result *result) {
    *out = (coverage_report){0};
    LIST_FREE(&level->coverage);
    coverage_run plan = {.level = level,
                         .payer = asking,
                         .readers = CHECK_SET(asking),
                         .search = level_search_options(level),
                         .allowance = allowance};
    plan.search.stepper.seed = seed;
    if (!make_run(level, plan, result)) return false;
    read_report(level, asking, true, out, result);
    return true;
}

char *coverage_describe(const coverage_summary *summary) {
    if (summary->exhaustive)
        return string_format("all %s states", number_brief(summary->states).digits);
    return string_format("%s ticks of play in %s place%s", number_brief(summary->ticks).digits,
                         number_brief(summary->cells).digits, summary->cells == 1 ? "" : "s");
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
                  json_pack("{sb sI sI sI}", "exhaustive", summary->exhaustive, "places",
                            (json_int_t)summary->cells, "ticks", (json_int_t)summary->ticks,
                            "transitions", (json_int_t)summary->transitions));
}
