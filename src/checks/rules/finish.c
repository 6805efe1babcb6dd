#include "checks/rules/finish.h"

#include "checks/coverage/coverage.h"
#include "checks/doctor/doctor.h"
#include "checks/reach/gap_words.h"
#include "checks/rules/breach.h"
#include "search/strategy/beam.h"

enum { NEEDS_SHARES = 8, RACE_SHARES = 4 };

static bool presses(const inputs *route, uint32_t bit) {
    for (size_t i = 0; i < route->count; i++)
        if (route->items[i].held & bit) return true;
    return false;
}

/* Looks for a win with the button never down, and makes the route or best attempt the replay of
 * `result`. `*shown` is how that went in a fresh process. False if `result` has been judged. */
static bool try_without(level_context *level, unsigned button, uint64_t budget,
                        search_result *found, replay *shown, struct result *result) {
    uint32_t bit = 1u << button;
    if (level->finished && !presses(&level->route, bit)) {
        found->verdict = VERDICT_FOUND;
        return level_record(level, START_COLD, &level->route, shown, result);
    }
    search_options options = level_search_options(level);
    LIST(uint32_t) masks = {0};
    for (size_t i = 0; i < options.stepper.mask_count; i++)
        if (!(options.stepper.masks[i] & bit)) LIST_PUSH(&masks, options.stepper.masks[i]);
    if (!masks.count) LIST_PUSH(&masks, 0);
    options.stepper.masks = masks.items;
    options.stepper.mask_count = masks.count;
    options.stepper.budget = budget;
    bool lived = level_search(level, &options, found, result) &&
                 level_record(level, START_COLD, &found->route, shown, result);
    LIST_FREE(&masks);
    if (!lived || found->verdict != VERDICT_FOUND || shown->end == REPLAY_WON) return lived;
    result_judge(result, OUTCOME_UNKNOWN, "nondeterministic",
                 "a route won without %s in the search, but not again in a fresh process; the game "
                 "depends on something outside its state",
                 level->game->buttons.items[button]);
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

bool finish_check_without(level_context *level, unsigned button, text *held,
                          struct result *result) {
    const char *name = level->game->buttons.items[button];
    search_result found = {0};
    replay shown = {0};
    bool lived = try_without(level, button, coverage_reserve(level), &found, &shown, result);
    bool holds = lived && shown.end == REPLAY_WON;
    if (holds) text_printf(held, "; finished without %s", name);
    if (lived && !holds) judge_no_way(level, name, &found, result);
    replay_free(&shown);
    search_result_free(&found);
    return !holds;
}

bool finish_check_needs(level_context *level, unsigned button, text *held, struct result *result) {
    const char *name = level->game->buttons.items[button];
    search_result found = {0};
    replay shown = {0};
    uint64_t budget = NEEDS_SHARES * coverage_share(level);
    bool lived = try_without(level, button, budget, &found, &shown, result);
    bool holds = lived && shown.end != REPLAY_WON && doctor_vouches(level, result);
    if (holds) {
        text_printf(held, "; %s without %s",
                    found.verdict == VERDICT_EXHAUSTED ? "impossible" : "no way found", name);
        for (size_t i = 0; i < found.approximated.count; i++)
            result_approximate(result, "without %s, %s", name, found.approximated.items[i]);
    } else if (lived && shown.end == REPLAY_WON) {
        inputs won = {0};
        replay_inputs(&shown, &won);
        result_judge(result, OUTCOME_FAIL, "needs",
                     "finished in %s without %s, which the level is meant to need",
                     level_seconds(level, inputs_ticks(&won)).digits, name);
        result->at = position_at_end(&shown);
        LIST_FREE(&won);
    }
    replay_free(&shown);
    search_result_free(&found);
    return !holds;
}

typedef struct racer {
    const level_context *level;
    const level_rules *wanted;
} racer;

static void race_job(struct target *target, const void *context) {
    const racer *self = context;
    uint64_t share = coverage_share(self->level);
    search_options options = level_search_options(self->level);
    options.stepper.budget = RACE_SHARES * share;
    struct explorer explorer;
    explorer_open(&explorer, target, &options.stepper);
    breach found = {.rule = RULE_FINISH_TIME};
    inputs_copy(&found.route, &self->level->route);
    double least = self->wanted->min_finish_seconds;
    race_for_record(&explorer, &found.route, least, options.memory_bytes);
    if ((double)inputs_ticks(&found.route) / explorer.stepper.tick_hz < least)
        breach_shorten(&found, self->wanted, &explorer.stepper, self->level->inputs, share);
    text reply = {0};
    wire_put_inputs(&reply, &found.route);
    worker_reply(&reply);
    LIST_FREE(&found.route);
    explorer_close(&explorer);
}

bool finish_check_time(level_context *level, const level_rules *wanted, text *held,
                       struct result *result) {
    text reply = {0};
    if (!level_work(level, START_SEARCH, race_job, &(racer){.level = level, .wanted = wanted},
                    &reply, result))
        return true;
    breach found = {.rule = RULE_FINISH_TIME};
    wire in = wire_open(&reply);
    wire_get_inputs(&in, &found.route);
    uint64_t ticks = inputs_ticks(&found.route);
    bool broken = (double)ticks / level->game->traits.tick_hz < wanted->min_finish_seconds;
    if (broken) {
        breach_confirm(level, &found, wanted, true, result);
    } else {
        text_printf(held, "; the fastest finish took %s", level_seconds(level, ticks).digits);
        result_approximate(
            result, "the fastest finish: the best found in %s ticks, by waves of merged states",
            number_brief(result->ticks).digits);
    }
    LIST_FREE(&found.route);
    LIST_FREE(&reply);
    return broken;
}
