/* Can the player get somewhere from which the level can be neither won nor lost? docs/softlock.md
 * explains the method. */
#include <inttypes.h>

#include "checks/check.h"
#include "checks/coverage/coverage.h"
#include "checks/doctor/doctor.h"
#include "checks/softlock/escape.h"
#include "result/json.h"

enum { RETRIAL_DIVISOR = 32 };

typedef struct retrial {
    const level_context *level;
    const trap *found;
} retrial;

/* Replies with whether the route still leads somewhere that a brief search cannot get out of. */
static void retrial_job(struct target *target, const void *context) {
    const retrial *asked = context;
    search_options options = level_search_options(asked->level);
    options.stepper.budget = UINT64_MAX;
    struct explorer explorer = {0};
    stepper_open(&explorer.stepper, target, &options.stepper);
    bool trapped = stepper_play(&explorer.stepper, &asked->found->route);
    if (trapped) {
        escaper way = {.explorer = &explorer, .options = &options, .strict = true};
        checkpoint end = stepper_save(&explorer.stepper);
        uint64_t ticks = coverage_share(asked->level) / RETRIAL_DIVISOR;
        trapped = escape_by_search(&way, &end, ticks, false, NULL) != VERDICT_FOUND;
        stepper_release(&explorer.stepper, &end);
        escaper_free(&way);
    }
    explorer_close(&explorer);
    text reply = {0};
    WIRE_PUT(&reply, trapped);
    worker_reply(&reply);
}

/* False if `result` has been judged. */
static bool happens_again(level_context *level, const trap *found, struct result *result) {
    text reply = {0};
    if (!level_work(level, START_COLD, retrial_job, &(retrial){level, found}, &reply, result))
        return false;
    bool trapped;
    wire in = wire_open(&reply);
    WIRE_GET(&in, trapped);
    LIST_FREE(&reply);
    if (!trapped)
        result_judge(result, OUTCOME_UNKNOWN, "unconfirmed",
                     "the search found no way out of a state, but a fresh process that played the "
                     "same inputs did");
    return trapped;
}

static void note_no_return(const level_context *level, const trap_flags *known,
                           struct result *result) {
    char *where = position_describe(known->no_return);
    result_note(result, "the point of no return is tick %" PRIu32 " (%s) of the replay, at %s",
                known->no_return_tick, level_seconds(level, known->no_return_tick).digits, where);
    result_detail(result, "no_return",
                  json_pack("{sI so so sI}", "tick", (json_int_t)known->no_return_tick, "x",
                            json_of_figure(known->no_return.x), "y",
                            json_of_figure(known->no_return.y), "room",
                            (json_int_t)known->no_return.room));
    if (!known->exact)
        result_approximate(result,
                           "the point of no return: found by shorter searches, so it may be later");
    free(where);
}

static void judge_trap(level_context *level, const trap *found, struct result *result) {
    const trap_flags *known = &found->flags;
    char *where = position_describe(result->at);
    if (known->verdict == VERDICT_BUDGET || known->verdict == VERDICT_MEMORY) {
        bool ticks = known->verdict == VERDICT_BUDGET;
        result_judge(
            result, OUTCOME_UNKNOWN, ticks ? "budget" : "memory",
            "no way to win or die was found from %s, but the search did not end (raise %s)", where,
            ticks ? "--budget" : "memory_mb");
    } else if (doctor_vouches(level, result) && happens_again(level, found, result)) {
        result_judge(result, OUTCOME_FAIL, "trapped", "the player can neither win nor die %s %s",
                     known->frozen    ? "and cannot move, at"
                     : known->falling ? "and falls for ever from"
                                      : "from",
                     where);
        note_no_return(level, known, result);
        result_detail(result, "proved", json_boolean(known->verdict == VERDICT_EXHAUSTED));
    }
    free(where);
}

static void report_trap(level_context *level, const trap *found, struct result *result) {
    replay shown = {0};
    if (level_record(level, START_COLD, &found->route, &shown, result)) {
        /* An endless fall has no cell but the one where it begins. */
        const trap_flags *known = &found->flags;
        result->at = known->falling && known->no_return.known ? known->no_return : known->at;
        if (!result->at.known) result->at = position_at_end(&shown);
        result_approximate(result, "inputs: %s", level->inputs->description);
        for (size_t i = 0; i < found->approximated.count; i++)
            string_list_add(&result->approximated, found->approximated.items[i]);
        judge_trap(level, found, result);
    }
    replay_free(&shown);
}

static void pass(const level_context *level, const coverage_run *taken, struct result *result) {
    const trap_counts *counts = &taken->traps.counts;
    char *covered = coverage_describe(taken);
    if (!taken->covered.proved) {
        result_judge(result, OUTCOME_PASS, "free",
                     "a way out from each of %s states, drawn from %s",
                     number_brief(counts->cleared).digits, covered);
        result_approximate(result,
                           "sampling: %" PRIu64 " of the %" PRIu64
                           " states that were set aside got out, most of "
                           "them only as far as a state like one that had; %" PRIu64
                           " late states were played to the end",
                           counts->cleared, counts->suspects, counts->audits);
    } else if (counts->spoiled) {
        result_judge(result, OUTCOME_PASS, "free", "no trap of its own in %s", covered);
    } else {
        result_judge(result, OUTCOME_PASS, "free", "a way out from %s", covered);
    }
    if (counts->spoiled)
        result_note(result, "the player may be trapped after breaking a rule; see rules");
    coverage_account(level, taken, result);
    free(covered);
}

static void run(level_context *level, results *out) {
    struct result *result = results_add(out, softlock_check.name, level->name);
    bool reach_failed = !level->finished && level->checks & CHECK_SET(CHECK_REACH);
    const coverage_run *taken = reach_failed ? level->coverage_run : coverage_take(level, result);
    if (!taken && !reach_failed) return;
    if (!taken || !taken->covered.won) {
        result_judge(result, OUTCOME_SKIPPED, "unfinished",
                     "no way to finish the level is known; see reach");
        return;
    }
    if (!taken->traps.traps.count) pass(level, taken, result);
    for (size_t i = 0; i < taken->traps.traps.count && !level->stopped_in; i++)
        report_trap(level, &taken->traps.traps.items[i],
                    i ? results_add(out, softlock_check.name, level->name) : result);
}

const check softlock_check = {.name = "softlock", .run = run};
