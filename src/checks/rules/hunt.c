#include "checks/rules/hunt.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "checks/rules/monitor.h"
#include "checks/rules/shortcut.h"
#include "run/budget.h"
#include "run/progress.h"

enum {
    MOST_DOUBLINGS = 6, /* after that, a fresh start finds more than a larger archive */
    ALLOWANCES_PER_ROUND = 8
};

/* A short time limit only guards a run that should end sooner, and a long one is time to be used.
 * So the share of it that goes on hunts grows with it, to `most_share` at `long_limit_seconds`. */
static const double most_share = 0.25, long_limit_seconds = 3600;

/* Saves and restores for each tick, over all the stages of a coverage run. */
static const double snapshots_per_tick = 0.05;

typedef struct hunt_record {
    uint64_t rounds, places, transitions; /* the last two are the most in any round */
    bool exhaustive;
} hunt_record;

uint64_t hunt_spare_ticks(const level_context *game, size_t levels) {
    const target_costs *costs = &game->game->traits.costs;
    double limit = game->project->time_limit;
    double seconds =
        limit * most_share * fmin(limit / long_limit_seconds, 1) / fmax((double)levels, 1);
    double price = costs->tick + snapshots_per_tick * (costs->save + costs->restore);
    uint64_t ticks = budget_count(seconds, price);
    if (ticks < ALLOWANCES_PER_ROUND * coverage_least_allowance(game)) return 0;
    return ticks < HUNT_ENDLESS ? ticks : HUNT_ENDLESS;
}

/* A crash is left out, since play goes on past one that is known. */
static bool rules_have_failed(const results *out) {
    for (size_t i = 0; i < out->count; i++)
        if (result_is(out->items[i], rules_check.name, OUTCOME_FAIL) &&
            strcmp(out->items[i]->kind, "crash") != 0)
            return true;
    return false;
}

/* False if `result` has been judged. */
static bool play_round(level_context *level, uint64_t allowance, hunt_record *record,
                       struct result *result) {
    coverage_report covered;
    uint64_t seed = hash_add(level->project->seed, record->rounds + 1);
    bool clean = level_cover_afresh(level, CHECK_RULES, seed, allowance, &covered, result);
    extremes seen = {0};
    if (clean) {
        shortcut ignored; /* it is no finding */
        WIRE_GET(&covered.findings, seen);
        wire_get_shortcut(&covered.findings, &ignored);
        LIST_FREE(&ignored.route);
    }
    if (clean && covered.findings.left) {
        violation found = {.pause_buttons = seen.pause_buttons};
        WIRE_GET(&covered.findings, found.rule);
        WIRE_GET(&covered.findings, found.topic);
        wire_get_inputs(&covered.findings, &found.route);
        violation_confirm(level, &found, covered.summary.reports_ground, result);
        LIST_FREE(&found.route);
        clean = false;
    }
    if (clean) {
        const coverage_summary *summary = &covered.summary;
        record->rounds++;
        record->exhaustive = summary->exhaustive;
        if (summary->cells > record->places) record->places = summary->cells;
        if (summary->transitions > record->transitions) record->transitions = summary->transitions;
    }
    string_list_free(&covered.approximated);
    return clean;
}

/* Forgets what a round that was cut may have concluded. */
static struct result *start_over(level_context *level, results *out) {
    results misled = results_split_off(out, out->count - 1);
    struct result *result = results_add(out, hunt_check.name, level->name);
    result->ticks = misled.items[0]->ticks;
    results_free(&misled);
    level->stopped_in = NULL;
    return result;
}

static void conclude(const level_context *level, const hunt_record *record, bool cut,
                     struct result *result) {
    bool interrupted = cut && own_progress->interrupted;
    const char *end = !cut ? "budget" : interrupted ? KIND_INTERRUPTED : KIND_TIME;
    const char *spent =
        level->hunt_ticks ? "its share of the time limit was spent" : "the budget was spent";
    const char *until = !cut ? spent : interrupted ? "the run was stopped" : "the time limit";
    if (!record->rounds) {
        /* Where `rules` has given its verdict, a hunt that got nowhere takes nothing from it. */
        result_judge(result,
                     level->checks & CHECK_SET(CHECK_RULES) ? OUTCOME_SKIPPED : OUTCOME_UNKNOWN,
                     end, "no round was finished before %s", until);
    } else if (record->exhaustive) {
        end = "exhaustive";
        result_judge(result, OUTCOME_PASS, "held", "nothing found, and every state was visited");
    } else {
        result_judge(result, OUTCOME_PASS, "held",
                     "nothing found in %" PRIu64 " round%s (%s ticks, %s places) before %s",
                     record->rounds, record->rounds == 1 ? "" : "s",
                     number_brief(result->ticks).digits, number_brief(record->places).digits,
                     until);
        result_approximate(result, "random play: a longer hunt may find more");
    }
    result_approximate(result, "inputs: %s", level->inputs->description);
    result_detail(result, "hunt",
                  json_pack("{sI sI sI ss}", "rounds", (json_int_t)record->rounds, "places",
                            (json_int_t)record->places, "transitions",
                            (json_int_t)record->transitions, "ended_by", end));
}

static void run(level_context *level, results *out) {
    bool pointless = rules_have_failed(out);
    struct result *result = results_add(out, hunt_check.name, level->name);
    if (pointless) {
        result_judge(result, OUTCOME_SKIPPED, "stopped", "it would find what rules has; see rules");
        return;
    }
    uint64_t least = coverage_least_allowance(level);
    const struct project *chosen = level->project;
    struct project timed = *chosen;
    timed.budget = level->hunt_ticks;
    if (timed.budget) {
        level->project = &timed;
        progress_begin(hunt_check.name, level->name,
                       timed.budget == HUNT_ENDLESS ? 0 : timed.budget);
    }
    hunt_record record = {0};
    unsigned cuts = own_progress->cuts;
    bool clean = coverage_find_route(level, result);
    while (clean && !record.exhaustive) {
        uint64_t wanted =
            least << (record.rounds < MOST_DOUBLINGS ? record.rounds : MOST_DOUBLINGS);
        uint64_t affordable = level_ticks_left(level) / ALLOWANCES_PER_ROUND;
        if (!affordable || (record.rounds && affordable < least)) break;
        clean = play_round(level, wanted < affordable ? wanted : affordable, &record, result);
    }
    level->project = chosen;
    bool cut = own_progress->cuts != cuts;
    if (cut) result = start_over(level, out);
    if (clean || cut) {
        conclude(level, &record, cut, result);
    } else if (result->outcome == OUTCOME_FAIL) {
        result_note(result, "found in round %" PRIu64 " of the hunt with seed %" PRIu64,
                    record.rounds + 1, chosen->seed);
    }
}

static bool by_default(const level_context *game) {
    (void)game;
    return false;
}

const check hunt_check = {.name = "hunt", .run = run, .by_default = by_default, .heeds_cuts = true};
