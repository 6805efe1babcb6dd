/* Can the level be finished? It passes only on a route that has won in a fresh process. */
#include <inttypes.h>

#include "checks/check.h"
#include "checks/doctor/doctor.h"
#include "checks/json.h"
#include "checks/reach/gap_words.h"
#include "search/race.h"

/* `origin` is for results.json, and `how` for the message. */
static void pass(subject *level, const replay *won, const char *origin, const char *how,
                 result *made) {
    level->finished = true;
    level->route.count = 0;
    replay_inputs(won, &level->route);
    uint64_t ticks = inputs_ticks(&level->route), presses = inputs_presses(&level->route);
    result_judge(made, OUTCOME_PASS, "finished", "finished in %s with %" PRIu64 " press%s%s",
                 subject_seconds(level, ticks).digits, presses, presses == 1 ? "" : "es", how);
    result_detail(made, "route", json_string(origin));
    result_detail(made, "route_ticks", json_integer((json_int_t)ticks));
}

/* True if that settles the level, one way or the other. */
static bool try_saved_route(subject *level, result *made) {
    inputs route = {0};
    replay_inputs(level->level->saved, &route);
    replay today = {0};
    bool settled = false;
    if (!input_set_allows(&level->setup->inputs, &route)) {
        result_note(made, "the saved route holds buttons in a way that `inputs` does not list");
    } else if (!subject_record(level, &route, &today, made)) {
        settled = true;
    } else if (today.end == REPLAY_WON) {
        pass(level, &today, "saved", ", by the saved route", made);
        settled = true;
    }
    replay_free(&today);
    LIST_FREE(&route);
    return settled;
}

static void judge_unfinished(const subject *level, const search_result *found, result *made) {
    const project *opened = &level->setup->project;
    if (found->verdict == VERDICT_EXHAUSTED) {
        result_judge(made, OUTCOME_FAIL, "impossible", "impossible");
    } else if (found->verdict == VERDICT_DRY) {
        result_judge(made, OUTCOME_FAIL, "blocked", "blocked");
    } else if (found->verdict == VERDICT_MEMORY) {
        result_judge(made, OUTCOME_UNKNOWN, "memory",
                     "not settled in %" PRIu64 " MB (raise memory_mb); so far", opened->memory_mb);
    } else {
        result_judge(made, OUTCOME_UNKNOWN, "budget",
                     "not settled in %s ticks (raise --budget); so far",
                     number_brief(setup_budget(level->setup)).digits);
    }
    if (found->gap.named) {
        gap_explain(level, &found->gap, made);
    } else {
        result_judge(made, made->outcome, made->kind, "%s: the player is dead from the start",
                     made->message);
    }
    result_approximate(made, "inputs: %s", level->setup->inputs.description);
    for (size_t i = 0; i < found->approximated.count; i++)
        string_list_add(&made->approximated, found->approximated.items[i]);
}

static void judge(subject *level, const search_result *found, const replay *again, result *made) {
    if (again->end == REPLAY_WON) {
        pass(level, again, found->repaired ? "repaired" : "found",
             found->repaired ? ", by mending the saved route" : "", made);
        if (level->level->saved)
            result_note(made, "the saved route no longer wins; --save keeps this one");
    } else if (found->verdict == VERDICT_FOUND) {
        result_judge(made, OUTCOME_UNKNOWN, "nondeterministic",
                     "a route won in the search, but not again in a fresh process; the game "
                     "depends on something outside its state");
    } else {
        inputs_copy(&level->route, &found->route);
        bool settled = found->verdict == VERDICT_EXHAUSTED || found->verdict == VERDICT_DRY;
        if (!settled || doctor_vouches(level, made)) judge_unfinished(level, found, made);
    }
}

static void settle(subject *level, result *made) {
    if (level->level->unusable)
        result_note(made, "the saved route cannot be played: %s", level->level->unusable);
    if (level->level->saved && try_saved_route(level, made)) return;

    search_options options = subject_search_options(level);
    options.old_route = level->level->saved;
    search_result found;
    replay again = {0};
    if (subject_search(level, &options, &found, made) &&
        subject_record(level, &found.route, &again, made))
        judge(level, &found, &again, made);
    replay_free(&again);
    search_result_free(&found);
}

static void hasten_job(host *running, const void *context) {
    const subject *level = context;
    search_options options = subject_search_options(level);
    options.walk.budget = level->setup->shorten;
    inputs route = {0};
    inputs_copy(&route, &level->route);
    race_hasten(running, &options, &route);
    text reply = {0};
    wire_put_inputs(&reply, &route);
    worker_reply(&reply);
    LIST_FREE(&route);
}

/* A better route takes the place of the level's only once it too has won in a fresh process. */
static void hasten(subject *level, result *made) {
    text reply = {0};
    if (!subject_work(level, hasten_job, level, &reply, made)) return;
    inputs better = {0};
    wire in = wire_open(&reply);
    wire_get_inputs(&in, &better);
    uint64_t ticks = inputs_ticks(&level->route);
    replay again = {0};
    if (inputs_ticks(&better) == ticks &&
        inputs_presses(&better) >= inputs_presses(&level->route)) {
        result_note(made, "--shorten found no better route");
    } else if (subject_record(level, &better, &again, made)) {
        char *how = string_format(", shortened from %s", subject_seconds(level, ticks).digits);
        if (again.end == REPLAY_WON) {
            pass(level, &again, "shortened", how, made);
        } else {
            judge(level, &(search_result){.verdict = VERDICT_FOUND}, &again, made);
        }
        free(how);
    }
    replay_free(&again);
    LIST_FREE(&better);
    LIST_FREE(&reply);
}

static void run(subject *level, results *out) {
    result *made = results_add(out, "reach", level->level->name);
    settle(level, made);
    if (level->finished && level->setup->shorten) hasten(level, made);
}

const check reach_check = {.name = "reach", .run = run};
