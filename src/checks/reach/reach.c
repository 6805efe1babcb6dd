/* Can the level be finished? It passes only on a route that has won from a cold start.
 * Each crash on the way is a result of its own, and the verdict comes last. */
#include <inttypes.h>
#include <string.h>

#include "checks/check.h"
#include "checks/coverage/plausible.h"
#include "checks/doctor/doctor.h"
#include "checks/reach/confirm.h"
#include "checks/reach/gap_words.h"
#include "checks/reach/immobile.h"
#include "checks/reach/salvage.h"
#include "result/json.h"
#include "run/budget.h"
#include "search/strategy/beam.h"

/* A game that runs so many ticks in a second, at its declared cost, is always searched in full. */
enum { FAST_TICKS = 2000000 };

/* `origin` is for results.json, and `how` for the message. */
static void pass(level_context *level, const replay *won, const char *origin, const char *how,
                 struct result *result) {
    level->finished = true;
    level->route.count = 0;
    replay_inputs(won, &level->route);
    uint64_t ticks = inputs_ticks(&level->route), presses = inputs_presses(&level->route);
    result_judge(result, OUTCOME_PASS, "finished", "finished in %s with %" PRIu64 " press%s%s",
                 level_seconds(level, ticks).digits, presses, presses == 1 ? "" : "es", how);
    result_detail(result, "route", json_string(origin));
    result_detail(result, "route_ticks", json_integer((json_int_t)ticks));
    /* What comes of a player's route must count as that did, once it is saved in its place. */
    if (level->saved && level->saved->by_hand &&
        (strcmp(origin, "saved") == 0 || !replay_is_allowed(won, level->inputs))) {
        replay marked = *won;
        marked.by_hand = true;
        result_set_replay(result, &marked);
    }
    win_scrutinize(level, won, result);
    if (level->confirm_in && result->outcome == OUTCOME_PASS) confirm_win(level, won, result);
}

void reach_pass(level_context *level, const replay *won, const char *origin,
                struct result *result) {
    pass(level, won, origin, "", result);
}

/* True if that settles the level, one way or the other. */
static bool try_saved_route(level_context *level, struct result *result) {
    inputs route = {0};
    replay_inputs(level->saved, &route);
    replay today = {0};
    bool settled = false;
    if (!replay_is_allowed(level->saved, level->inputs)) {
        result_note(result, "the saved route holds buttons in a way that `inputs` does not list");
    } else if (!level_record(level, START_COLD, &route, &today, result)) {
        settled = true;
    } else if (today.end == REPLAY_WON) {
        pass(level, &today, "saved", ", by the saved route", result);
        settled = true;
    }
    replay_free(&today);
    LIST_FREE(&route);
    return settled;
}

/* Whether the saved route, which has just failed, shows that this very level could be finished.
 * Another seed may be another level, and a route that `inputs` rules out was not played. */
static bool used_to_win(const level_context *level) {
    const replay *saved = level->saved;
    return saved && saved->end == REPLAY_WON && saved->seed == level->launch.seed &&
           replay_is_allowed(saved, level->inputs);
}

static void explain_stall(const search_stall *stall, struct result *result) {
    result_judge(result, result->outcome, result->kind,
                 "%s; the saved route no longer wins, and the search stalled for %s ticks, after "
                 "%s to get this far",
                 result->message, number_brief(stall->ticks).digits,
                 number_brief(stall->reached_in).digits);
    result_note(result, "if the level was meant to change, --fresh searches it for longer");
    result_detail(result, "stall",
                  json_pack("{sI sI}", "ticks", (json_int_t)stall->ticks, "reached_in",
                            (json_int_t)stall->reached_in));
}

static void judge_unfinished(const level_context *level, const search_result *found,
                             struct result *result) {
    const struct project *project = level->project;
    const char *proviso =
        level->launch.known_crashes.count ? ", with a crash taken as a death" : "";
    if (found->verdict == VERDICT_EXHAUSTED) {
        result_judge(result, OUTCOME_FAIL, "impossible", "impossible%s", proviso);
    } else if (found->verdict == VERDICT_STALLED) {
        const char *kind = found->stall.rerouting ? "regressed" : "blocked";
        result_judge(result, OUTCOME_FAIL, kind, "%s%s", kind, proviso);
    } else if (found->verdict == VERDICT_MEMORY) {
        result_judge(result, OUTCOME_UNKNOWN, "memory",
                     "not settled in %" PRIu64 " MB (raise memory_mb); so far", project->memory_mb);
    } else {
        result_judge(result, OUTCOME_UNKNOWN, "budget",
                     "not settled in %s ticks (raise --budget); so far",
                     number_brief(level_budget(level)).digits);
    }
    if (found->gap.named) {
        gap_explain(level, &found->gap, result);
    } else {
        result_judge(result, result->outcome, result->kind, "%s: the player is dead from the start",
                     result->message);
    }
    if (found->verdict == VERDICT_STALLED && found->stall.rerouting)
        explain_stall(&found->stall, result);
    if (!found->moved) immobile_note(level, result);
    result_approximate(result, "inputs: %s", level->inputs->description);
    string_list_append(&result->approximated, &found->approximated);
}

static void judge(level_context *level, const search_result *found, const replay *again,
                  struct result *result) {
    if (again->end == REPLAY_WON) {
        pass(level, again, found->repaired ? "repaired" : "found",
             found->repaired ? ", by repairing the saved route" : "", result);
        if (level->saved)
            result_note(result, "the saved route no longer wins; --save keeps this one");
    } else if (found->verdict == VERDICT_FOUND) {
        if (level_needs_drawing(level, string_copy("a route wins without it, but not with it")))
            return;
        result_judge(result, OUTCOME_UNKNOWN, "nondeterministic",
                     "a route won in the search, but not again in a fresh process; the game "
                     "depends on something outside its state");
    } else {
        inputs_copy(&level->route, &found->route);
        if (found->verdict == VERDICT_EXHAUSTED && !doctor_vouches_for_proof(level, result)) return;
        if (found->verdict == VERDICT_STALLED && !doctor_vouches(level, result)) return;
        judge_unfinished(level, found, result);
    }
}

static void settle(level_context *level, struct result *result) {
    if (level->unusable)
        result_note(result, "the saved route cannot be played: %s", level->unusable);
    if (level->saved && try_saved_route(level, result)) return;

    search_options options = level_search_options(level);
    options.old_route = level->saved;
    options.rerouting =
        used_to_win(level) && budget_count(1, level->game->traits.costs.tick) < FAST_TICKS;
    search_result found;
    replay again = {0};
    if (level_search(level, &options, &found, result) &&
        level_record(level, START_COLD, &found.route, &again, result))
        judge(level, &found, &again, result);
    replay_free(&again);
    search_result_free(&found);
}

static void shorten_job(struct target *target, const void *context) {
    const level_context *level = context;
    search_options options = level_search_options(level);
    options.stepper.budget = level->shorten;
    inputs route = {0};
    inputs_copy(&route, &level->route);
    beam_shorten(target, &options, &route);
    text reply = {0};
    wire_put_inputs(&reply, &route);
    worker_reply(&reply);
    LIST_FREE(&route);
}

/* A better route takes the place of the level's only once it too has won from a cold start. */
static void shorten_further(level_context *level, struct result *result) {
    text reply = {0};
    if (!level_work(level, START_SEARCH, shorten_job, level, &reply, result)) return;
    inputs better = {0};
    wire in = wire_open(&reply);
    wire_get_inputs(&in, &better);
    uint64_t ticks = inputs_ticks(&level->route);
    replay again = {0};
    if (inputs_ticks(&better) == ticks &&
        inputs_presses(&better) >= inputs_presses(&level->route)) {
        result_note(result, "--shorten found no better route");
    } else if (level_record(level, START_COLD, &better, &again, result)) {
        char *how = string_format(", shortened from %s", level_seconds(level, ticks).digits);
        if (again.end == REPLAY_WON) {
            pass(level, &again, "shortened", how, result);
        } else {
            judge(level, &(search_result){.verdict = VERDICT_FOUND}, &again, result);
        }
        free(how);
    }
    replay_free(&again);
    LIST_FREE(&better);
    LIST_FREE(&reply);
}

static void run(level_context *level, results *out) {
    /* A check that runs this one for a route takes a single result. */
    bool chosen = level->checks & CHECK_SET(CHECK_REACH);
    struct result *result;
    do {
        result = results_add(out, "reach", level->name);
        level->finished = false;
        settle(level, result);
        if (level->finished && level->shorten) shorten_further(level, result);
    } while (chosen && level_resume(level));
}

const check reach_check = {.name = "reach", .run = run};
