/* Can the game be made to break its own rules? docs/rules.md lists them.
 *
 * The check's first result is its pass, and each finding is a result after that. A rule that holds
 * is folded into the pass, and the pass is dropped at the end if there are findings. */
#include "checks/doctor/doctor.h"
#include "checks/reach/borrow.h"
#include "checks/reach/gap_words.h"
#include "checks/rules/monitor.h"
#include "checks/rules/shortcut.h"
#include "search/strategy/beam.h"

/* Allowances for the first try of a search that passes by finding nothing. If that settles nothing,
 * a second has the rest of the budget. */
enum { NEEDS_ALLOWANCES = 8, FASTEST_ALLOWANCES = 4 };

/* Each rule on finishing is a search of its own. If it holds, its function adds a phrase to `held`
 * and what it approximated to `result`, and returns true. Otherwise `result` has been judged. */

/* A search that passes by finding nothing leaves half of the remaining ticks to later rules. */
static uint64_t ticks_for(const level_context *level, unsigned allowances) {
    uint64_t wanted = allowances * coverage_allowance(level), most = level_ticks_left(level) / 2;
    return wanted < most ? wanted : most;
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

static bool is_vouched_for(level_context *level, const search_result *found,
                           struct result *result) {
    return found->verdict == VERDICT_EXHAUSTED ? doctor_vouches_for_proof(level, result)
                                               : doctor_vouches(level, result);
}

static void judge_no_way(level_context *level, const char *name, const search_result *found,
                         struct result *result) {
    if (found->verdict == VERDICT_BUDGET || found->verdict == VERDICT_MEMORY) {
        bool ticks = found->verdict == VERDICT_BUDGET;
        result_judge(result, OUTCOME_UNKNOWN, ticks ? "budget" : "memory",
                     "not yet finished without %s (raise %s); so far", name,
                     ticks ? "--budget" : "memory_mb");
    } else if (is_vouched_for(level, found, result)) {
        result_judge(result, OUTCOME_FAIL, "finish_without", "%s without %s (finish_without)",
                     found->verdict == VERDICT_EXHAUSTED ? "impossible" : "blocked", name);
    } else {
        return;
    }
    gap_explain(level, &found->gap, result);
    result_approximate(result, "inputs: those without %s, of %s", name, level->inputs->description);
    string_list_append(&result->approximated, &found->approximated);
}

static bool finish_without_holds(level_context *level, unsigned button, text *held,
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

static bool finish_needs_holds(level_context *level, unsigned button, text *held,
                               struct result *result) {
    const char *name = level->game->buttons.items[button];
    search_result found = {0};
    uint64_t ticks = ticks_for(level, NEEDS_ALLOWANCES);
    bool lived = search_without(level, button, ticks, &found, result), holds = false;
    uint64_t rest = coverage_spendable(level_ticks_left(level));
    if (lived && found.verdict == VERDICT_BUDGET && rest > ticks) {
        search_result_free(&found);
        lived = search_without(level, button, rest, &found, result);
    }
    if (lived && found.verdict == VERDICT_FOUND) {
        if (replay_found(level, START_COLD, name, &found, result))
            result_judge(result, OUTCOME_FAIL, "needs",
                         "finished in %s without %s, which the level is meant to need",
                         level_seconds(level, inputs_ticks(&found.route)).digits, name);
    } else if (lived && (found.verdict == VERDICT_BUDGET || found.verdict == VERDICT_MEMORY)) {
        bool of_ticks = found.verdict == VERDICT_BUDGET;
        result_judge(result, OUTCOME_UNKNOWN, of_ticks ? "budget" : "memory",
                     "not settled whether the level needs %s: the search without it was cut short "
                     "(raise %s)",
                     name, of_ticks ? "--budget" : "memory_mb");
    } else if (lived) {
        holds = is_vouched_for(level, &found, result);
    }
    if (holds) {
        text_printf(held, "; %s without %s",
                    found.verdict == VERDICT_EXHAUSTED ? "impossible" : "no way found", name);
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

typedef struct fastest_task {
    const level_context *level;
    uint64_t ticks;
} fastest_task;

/* Replies with whether it searched the whole level, and the fastest route that it found. */
static void fastest_job(struct target *target, const void *context) {
    const fastest_task *task = context;
    const level_context *level = task->level;
    search_options options = level_search_options(level);
    options.stepper.budget = task->ticks;
    struct explorer explorer;
    explorer_open(&explorer, target, &options.stepper);
    violation found = {.rule = RULE_FINISH_TIME};
    inputs_copy(&found.route, &level->route);
    bool swept = beam_search(&explorer, &found.route, rules_of(level).min_finish_seconds,
                             options.memory_bytes);
    if (is_too_fast(level, &found.route))
        violation_shrink(level, &found, &explorer.stepper, ticks_for(level, 1));
    text reply = {0};
    WIRE_PUT(&reply, swept);
    wire_put_inputs(&reply, &found.route);
    worker_reply(&reply);
    LIST_FREE(&found.route);
    explorer_close(&explorer);
}

static bool finish_time_holds(level_context *level, text *held, struct result *result) {
    violation found = {.rule = RULE_FINISH_TIME};
    fastest_task task = {level, ticks_for(level, FASTEST_ALLOWANCES)};
    bool swept = false, broken = false;
    for (;;) {
        LIST_FREE(&found.route);
        text reply = {0};
        if (!level_work(level, START_SEARCH, fastest_job, &task, &reply, result)) return false;
        wire in = wire_open(&reply);
        WIRE_GET(&in, swept);
        wire_get_inputs(&in, &found.route);
        LIST_FREE(&reply);
        broken = is_too_fast(level, &found.route);
        uint64_t rest = coverage_spendable(level_ticks_left(level));
        if (swept || broken || rest <= task.ticks) break;
        task.ticks = rest;
    }
    bool holds = swept && !broken;
    if (!swept && !broken)
        result_judge(result, OUTCOME_UNKNOWN, "budget",
                     "min_finish_seconds is not settled: the search for the fastest finish was cut "
                     "short (raise --budget); so far %s",
                     level_seconds(level, inputs_ticks(&found.route)).digits);
    if (broken) violation_confirm(level, &found, true, result);
    if (holds) {
        text_printf(held, "; the fastest finish took %s",
                    level_seconds(level, inputs_ticks(&found.route)).digits);
        result_approximate(result,
                           "the fastest finish: the best that %s ticks of beam search found",
                           number_brief(result->ticks).digits);
    }
    LIST_FREE(&found.route);
    return holds;
}

static struct result *add_result(const level_context *level, results *out) {
    return results_add(out, rules_check.name, level->name);
}

/* Frees the result at `index`, and charges its ticks to `heir`. */
static void drop_result(results *out, size_t index, struct result *heir) {
    results dropped = {0};
    LIST_PUSH(&dropped, out->items[index]);
    heir->ticks += out->items[index]->ticks;
    for (out->count--; index < out->count; index++) out->items[index] = out->items[index + 1];
    results_free(&dropped);
}

static void fold_last(results *out, struct result *pass) {
    const string_list *lines = &LIST_LAST(out)->approximated;
    string_list_append(&pass->approximated, lines);
    drop_result(out, out->count - 1, pass);
}

static void check_finishing(level_context *level, text *held, struct result *pass, results *out) {
    level_rules wanted = rules_of(level);
    if (!wanted.finish_without && !wanted.needs && !(wanted.min_finish_seconds > 0)) return;
    bool has_reach = level->checks & CHECK_SET(CHECK_REACH);
    if (!level->finished && !has_reach && !level->stopped_in &&
        (wanted.needs || wanted.min_finish_seconds > 0)) {
        results kept = {0};
        const struct result *reach = reach_borrow(level, pass, out, &kept);
        if (!level->finished) reach_adopt(level, reach, add_result(level, out));
        results_free(&kept);
        if (level->stopped_in) level->stopped_in = rules_check.name; /* `pass` is to be dropped */
        if (!level->finished) return;
    }
    if (!level->finished) {
        result_note(
            pass,
            "no way to finish the level is known, so the rules on finishing it were not tried");
        /* That is one finding: reach's if it runs, and otherwise that of finish_without. */
        if (has_reach) return;
    }
    for (unsigned button = 0; button < level->game->buttons.count && !level->stopped_in; button++) {
        if (wanted.finish_without >> button & 1 &&
            finish_without_holds(level, button, held, add_result(level, out)))
            fold_last(out, pass);
        if (wanted.needs >> button & 1 && level->finished &&
            finish_needs_holds(level, button, held, add_result(level, out)))
            fold_last(out, pass);
    }
    if (wanted.min_finish_seconds > 0 && level->finished && !level->stopped_in &&
        finish_time_holds(level, held, add_result(level, out)))
        fold_last(out, pass);
}

static void describe_flights(const level_context *level, const extremes *seen, bool reports_ground,
                             text *held, struct result *pass) {
    level_rules wanted = rules_of(level);
    if (!(wanted.max_air_seconds > 0 || wanted.max_air_distance > 0)) return;
    if (wanted.max_air_seconds > 0)
        text_printf(held, "; the longest flight took %s",
                    level_seconds(level, seen->air_ticks).digits);
    if (wanted.max_air_distance > 0)
        text_printf(held, "; the farthest flight went %s %s",
                    number_rounded(seen->air_distance).digits, level->project->unit);
    result_approximate(pass,
                       "flights: the longest that hill climbing found, not the longest there is");
    for (unsigned button = 0; button < level->game->buttons.count; button++)
        if (seen->pause_buttons >> button & 1)
            result_approximate(pass, "flights: time is left out while %s has paused the game",
                               level->game->buttons.items[button]);
    if (!reports_ground)
        result_approximate(
            pass, "flights: view.grounded is never set, so a level glide counts as standing");
}

static void run(level_context *level, results *out) {
    size_t first = out->count;
    struct result *pass = add_result(level, out);
    coverage_report covered;
    if (!level_cover(level, CHECK_RULES, &covered, pass)) return;
    const coverage_summary *summary = &covered.summary;
    wire *in = &covered.findings;
    extremes seen;
    shortcut cut;
    WIRE_GET(in, seen);
    wire_get_shortcut(in, &cut);
    while (in->left && !level->stopped_in) {
        violation found = {.pause_buttons = seen.pause_buttons};
        WIRE_GET(in, found.rule);
        WIRE_GET(in, found.topic);
        wire_get_inputs(in, &found.route);
        violation_confirm(level, &found, summary->reports_ground, add_result(level, out));
        LIST_FREE(&found.route);
    }
    text held = {0};
    describe_flights(level, &seen, summary->reports_ground, &held, pass);
    check_finishing(level, &held, pass, out);

    if (out->count > first + 1) {
        drop_result(out, first, out->items[first + 1]);
    } else {
        char *extent = coverage_describe(summary);
        result_judge(pass, OUTCOME_PASS, "held", "held in %s%s", extent,
                     held.count ? held.items : "");
        coverage_conclude(level, &covered, summary->cut_short, pass);
        if (!summary->won && !level->finished && !(level->checks & CHECK_SET(CHECK_REACH)))
            result_detail(pass, "wins", json_integer(0));
        if (!seen.has_bounds)
            result_approximate(pass,
                               "bounds: view.bounds is never set, so the player may go anywhere");
        free(extent);
    }
    if (cut.route.count && !level->stopped_in &&
        !shortcut_confirm(level, &cut, add_result(level, out)))
        drop_result(out, out->count - 1, out->items[first]);
    LIST_FREE(&cut.route);
    LIST_FREE(&held);
    string_list_free(&covered.approximated);
}

const check rules_check = {.name = "rules", .run = run, .observer = &rule_monitor};
