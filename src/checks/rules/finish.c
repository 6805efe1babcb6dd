#include "checks/rules/finish.h"

#include "checks/doctor/doctor.h"
#include "checks/patrol.h"
#include "checks/reach/gap_words.h"
#include "checks/rules/breach.h"
#include "search/race.h"

enum { NEEDS_SHARES = 8, RACE_SHARES = 4 };

static bool presses(const inputs *route, uint32_t bit) {
    for (size_t i = 0; i < route->count; i++)
        if (route->items[i].held & bit) return true;
    return false;
}

/* Looks for a win with the button never down, and makes the route or best attempt the replay of
 * `made`. `*shown` is how that went in a fresh process. False if `made` has been judged. */
static bool try_without(subject *level, unsigned button, uint64_t budget, search_result *found,
                        replay *shown, result *made) {
    uint32_t bit = 1u << button;
    if (level->finished && !presses(&level->route, bit)) {
        found->verdict = VERDICT_FOUND;
        return subject_record(level, &level->route, shown, made);
    }
    search_options options = subject_search_options(level);
    LIST(uint32_t) masks = {0};
    for (size_t i = 0; i < options.walk.mask_count; i++)
        if (!(options.walk.masks[i] & bit)) LIST_PUSH(&masks, options.walk.masks[i]);
    if (!masks.count) LIST_PUSH(&masks, 0);
    options.walk.masks = masks.items;
    options.walk.mask_count = masks.count;
    options.walk.budget = budget;
    bool lived = subject_search(level, &options, found, made) &&
                 subject_record(level, &found->route, shown, made);
    LIST_FREE(&masks);
    if (!lived || found->verdict != VERDICT_FOUND || shown->end == REPLAY_WON) return lived;
    result_judge(made, OUTCOME_UNKNOWN, "nondeterministic",
                 "a route won without %s in the search, but not again in a fresh process; the game "
                 "depends on something outside its state",
                 level->setup->game.buttons.items[button]);
    return false;
}

static void judge_no_way(subject *level, const char *name, const search_result *found,
                         result *made) {
    if (found->verdict == VERDICT_BUDGET || found->verdict == VERDICT_MEMORY) {
        bool ticks = found->verdict == VERDICT_BUDGET;
        result_judge(made, OUTCOME_UNKNOWN, ticks ? "budget" : "memory",
                     "not yet finished without %s (raise %s); so far", name,
                     ticks ? "--budget" : "memory_mb");
    } else if (doctor_vouches(level, made)) {
        result_judge(made, OUTCOME_FAIL, "finish_without", "%s without %s (finish_without)",
                     found->verdict == VERDICT_EXHAUSTED ? "impossible" : "blocked", name);
    } else {
        return;
    }
    gap_explain(level, &found->gap, made);
    result_approximate(made, "inputs: those without %s, of %s", name,
                       level->setup->inputs.description);
    for (size_t i = 0; i < found->approximated.count; i++)
        string_list_add(&made->approximated, found->approximated.items[i]);
}

bool finish_check_without(subject *level, unsigned button, text *held, result *made) {
    const char *name = level->setup->game.buttons.items[button];
    search_result found = {0};
    replay shown = {0};
    bool lived = try_without(level, button, patrol_reserve(level), &found, &shown, made);
    bool holds = lived && shown.end == REPLAY_WON;
    if (holds) text_printf(held, "; finished without %s", name);
    if (lived && !holds) judge_no_way(level, name, &found, made);
    replay_free(&shown);
    search_result_free(&found);
    return !holds;
}

bool finish_check_needs(subject *level, unsigned button, text *held, result *made) {
    const char *name = level->setup->game.buttons.items[button];
    search_result found = {0};
    replay shown = {0};
    uint64_t budget = NEEDS_SHARES * patrol_share(level);
    bool lived = try_without(level, button, budget, &found, &shown, made);
    bool holds = lived && shown.end != REPLAY_WON && doctor_vouches(level, made);
    if (holds) {
        text_printf(held, "; %s without %s",
                    found.verdict == VERDICT_EXHAUSTED ? "impossible" : "no way found", name);
        for (size_t i = 0; i < found.approximated.count; i++)
            result_approximate(made, "without %s, %s", name, found.approximated.items[i]);
    } else if (lived && shown.end == REPLAY_WON) {
        inputs won = {0};
        replay_inputs(&shown, &won);
        result_judge(made, OUTCOME_FAIL, "needs",
                     "finished in %s without %s, which the level is meant to need",
                     subject_seconds(level, inputs_ticks(&won)).digits, name);
        made->at = position_at_end(&shown);
        LIST_FREE(&won);
    }
    replay_free(&shown);
    search_result_free(&found);
    return !holds;
}

typedef struct racer {
    const subject *level;
    const level_rules *wanted;
} racer;

static void race_job(host *running, const void *context) {
    const racer *self = context;
    uint64_t share = patrol_share(self->level);
    search_options options = subject_search_options(self->level);
    options.walk.budget = RACE_SHARES * share;
    survey land;
    survey_open(&land, running, &options.walk);
    breach found = {.rule = RULE_FINISH_TIME};
    inputs_copy(&found.route, &self->level->route);
    double least = self->wanted->min_finish_seconds;
    race_for_record(&land, &found.route, least, options.memory_bytes);
    if ((double)inputs_ticks(&found.route) / land.walk.tick_hz < least)
        breach_shorten(&found, self->wanted, &land.walk, &self->level->setup->inputs, share);
    text reply = {0};
    wire_put_inputs(&reply, &found.route);
    worker_reply(&reply);
    LIST_FREE(&found.route);
    survey_close(&land);
}

bool finish_check_time(subject *level, const level_rules *wanted, text *held, result *made) {
    text reply = {0};
    if (!subject_work(level, race_job, &(racer){.level = level, .wanted = wanted}, &reply, made))
        return true;
    breach found = {.rule = RULE_FINISH_TIME};
    wire in = wire_open(&reply);
    wire_get_inputs(&in, &found.route);
    uint64_t ticks = inputs_ticks(&found.route);
    bool broken = (double)ticks / level->setup->game.traits.tick_hz < wanted->min_finish_seconds;
    if (broken) {
        breach_confirm(level, &found, wanted, true, made);
    } else {
        text_printf(held, "; the fastest finish took %s", subject_seconds(level, ticks).digits);
        result_approximate(
            made, "the fastest finish: the best found in %s ticks, by waves of merged states",
            number_brief(made->ticks).digits);
    }
    LIST_FREE(&found.route);
    LIST_FREE(&reply);
    return broken;
}
