#include "checks/rules/finish.h"

#include "checks/coverage/coverage.h"
#include "checks/doctor/doctor.h"
#include "checks/reach/gap_words.h"
#include "checks/rules/violation.h"
#include "search/strategy/beam.h"

/* Allowances for the searches that pass by finding nothing. */
enum { NEEDS_ALLOWANCES = 8, FASTEST_ALLOWANCES = 4 };

/* Such a search leaves half of the remaining ticks to later rules. */
static uint64_t ticks_for(const level_context *level, unsigned allowances) {
    uint64_t wanted = allowances * coverage_allowance(level), most = level_ticks_left(level) / 2;
    return wanted < most ? wanted : most;
}

/* To find nothing in less than one allowance says too little. True if `result` has been judged. */
static bool is_too_little(const level_context *level, uint64_t ticks, const char *key,
                          struct result *result) {
    if (ticks >= coverage_allowance(level)) return false;
    result_judge(result, OUTCOME_UNKNOWN, "budget",
                 "only %s ticks were left to test %s (raise --budget)", number_brief(ticks).digits,
                 key);
    return true;
}

static bool known_route_avoids(const level_context *level, unsigned button) {
    for (size_t i = 0; i < level->route.count; i++)
        if (level->route.items[i].held >> button & 1) return false;
    return level->finished;
}

/* Looks for a win with the button never down. False if `result` has been judged. */
static bool search_without(level_context *level, unsigned button, uint64_t ticks,
                           search_result *found, struct result *result) {
    if (known_route_avoids(level, button)) {
        found->verdict = VERDICT_FOUND;
        inputs_copy(&found->route, &level->route);
        return true;
    }
    search_options options = level_search_options(level);
    LIST(uint32_t) masks = {0};
    for (size_t i = 0; i < options.stepper.mask_count; i++)
        if (!(options.stepper.masks[i] >> button & 1)) LIST_PUSH(&masks, options.stepper.masks[i]);
    if (!masks.count) LIST_PUSH(&masks, 0);
    options.stepper.masks = masks.items;
    options.stepper.mask_count = masks.count;
    options.stepper.budget = ticks;
    bool lived = level_search(level, &options, found, result);
    LIST_FREE(&masks);
    return lived;
}

/* Makes the search's route the replay of `result`, and its end the position. Sets the verdict to
 * found if that wins. False if `result` has been judged. */
static bool replay_found(level_context *level, start_mode start, const char *name,
                         search_result *found, struct result *result) {
    replay shown = {0};
    bool lived = level_record(level, start, &found->route, &shown, result);
    bool won = lived && shown.end == REPLAY_WON;
    if (won) {
        result->at = position_at_end(&shown);
        found->verdict = VERDICT_FOUND;
    }
    replay_free(&shown);
    if (!lived || won || found->verdict != VERDICT_FOUND) return lived;
    result_judge(result, OUTCOME_UNKNOWN, "nondeterministic",
                 "a route won without %s in the search, but not again in a fresh process; the game "
                 "depends on something outside its state",
                 name);
    return false;
}

static void judge_no_way(level_context *level, const char *name, const search_result *found,
                         struct result *result) {
    if (found->verdict == VERDICT_BUDGET || found->verdict == VERDICT_MEMORY) {
        bool ticks = found->verdict == VERDICT_BUDGET;
        result_judge(result, OUTCOME_UNKNOWN, ticks ? "budget" : "memory",
                     "not yet finished without %s (raise %s); so far", name,
                     ticks ? "--budget" : "memory_mb");
    } else if (doctor_vouches(level, result)) {
        result_judge(result, OUTCOME_FAIL, "finish_without", "%s without %s (finish_without)",
                     found->verdict == VERDICT_EXHAUSTED ? "impossible" : "blocked", name);
    } else {
        return;
    }
    gap_explain(level, &found->gap, result);
    result_approximate(result, "inputs: those without %s, of %s", name, level->inputs->description);
    for (size_t i = 0; i < found->approximated.count; i++)
        string_list_add(&result->approximated, found->approximated.items[i]);
}

bool finish_without_holds(level_context *level, unsigned button, text *held,
                          struct result *result) {
    const char *name = level->game->buttons.items[button];
    search_result found = {0};
    uint64_t ticks = coverage_spendable(level_ticks_left(level));
    bool lived = search_without(level, button, ticks, &found, result);
    /* A win here is no finding, so a reset will do for it. */
    if (lived && !known_route_avoids(level, button))
        lived = replay_found(level, found.verdict == VERDICT_FOUND ? START_WARM : START_COLD, name,
                             &found, result);
    bool holds = lived && found.verdict == VERDICT_FOUND;
    if (holds) text_printf(held, "; finished without %s", name);
    if (lived && !holds) judge_no_way(level, name, &found, result);
    search_result_free(&found);
    return holds;
}

bool finish_needs_holds(level_context *level, unsigned button, text *held, struct result *result) {
    const char *name = level->game->buttons.items[button];
    search_result found = {0};
    uint64_t ticks = ticks_for(level, NEEDS_ALLOWANCES);
    bool lived = search_without(level, button, ticks, &found, result), holds = false;
    if (lived && found.verdict == VERDICT_FOUND) {
        if (replay_found(level, START_COLD, name, &found, result))
            result_judge(result, OUTCOME_FAIL, "needs",
                         "finished in %s without %s, which the level is meant to need",
                         level_seconds(level, inputs_ticks(&found.route)).digits, name);
    } else if (lived) {
        holds =
            !(found.verdict == VERDICT_BUDGET && is_too_little(level, ticks, "needs", result)) &&
            doctor_vouches(level, result);
    }
    if (holds) {
        text_printf(held, "; %s without %s",
                    found.verdict == VERDICT_EXHAUSTED ? "impossible" : "no way found", name);
        if (found.verdict == VERDICT_BUDGET)
            result_approximate(result, "without %s, the search ended after %s ticks", name,
                               number_brief(ticks).digits);
        for (size_t i = 0; i < found.approximated.count; i++)
            result_approximate(result, "without %s, %s", name, found.approximated.items[i]);
    }
    search_result_free(&found);
    return holds;
}

static bool is_too_fast(const level_context *level, const inputs *route) {
    return (double)inputs_ticks(route) / level->game->traits.tick_hz <
           rules_of(level).min_finish_seconds;
}

/* Replies with the fastest route that it finds. */
static void fastest_job(struct target *target, const void *context) {
    const level_context *level = context;
    search_options options = level_search_options(level);
    options.stepper.budget = ticks_for(level, FASTEST_ALLOWANCES);
    struct explorer explorer;
    explorer_open(&explorer, target, &options.stepper);
    violation found = {.rule = RULE_FINISH_TIME};
    inputs_copy(&found.route, &level->route);
    beam_search(&explorer, &found.route, rules_of(level).min_finish_seconds, options.memory_bytes);
    if (is_too_fast(level, &found.route))
        violation_shrink(level, &found, &explorer.stepper, ticks_for(level, 1));
    text reply = {0};
    wire_put_inputs(&reply, &found.route);
    worker_reply(&reply);
    LIST_FREE(&found.route);
    explorer_close(&explorer);
}

bool finish_time_holds(level_context *level, text *held, struct result *result) {
    uint64_t ticks = ticks_for(level, FASTEST_ALLOWANCES);
    text reply = {0};
    if (!level_work(level, START_SEARCH, fastest_job, level, &reply, result)) return false;
    violation found = {.rule = RULE_FINISH_TIME};
    wire in = wire_open(&reply);
    wire_get_inputs(&in, &found.route);
    bool broken = is_too_fast(level, &found.route);
    bool holds = !broken && !is_too_little(level, ticks, "min_finish_seconds", result);
    if (broken) violation_confirm(level, &found, true, result);
    if (holds) {
        text_printf(held, "; the fastest finish took %s",
                    level_seconds(level, inputs_ticks(&found.route)).digits);
        result_approximate(result,
                           "the fastest finish: the best that %s ticks of beam search found",
                           number_brief(result->ticks).digits);
    }
    LIST_FREE(&found.route);
    LIST_FREE(&reply);
    return holds;
}
