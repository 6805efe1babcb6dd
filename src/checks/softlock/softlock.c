/* Can the player get somewhere from which the level can be neither won nor lost? docs/softlock.md
 * explains the method. */
#include <inttypes.h>

#include "checks/check.h"
#include "checks/doctor/doctor.h"
#include "checks/json.h"
#include "checks/patrol.h"
#include "checks/softlock/escape.h"

enum { RETRIAL_DIVISOR = 32 };

typedef struct retrial {
    const subject *level;
    const trap *found;
} retrial;

/* Replies with whether the route still leads somewhere that a brief search cannot get out of. */
static void retrial_job(host *running, const void *context) {
    const retrial *asked = context;
    search_options options = subject_search_options(asked->level);
    options.walk.budget = UINT64_MAX;
    survey land = {0};
    walker_open(&land.walk, running, &options.walk);
    bool trapped = walker_play(&land.walk, &asked->found->route);
    if (trapped) {
        escaper way = {.land = &land, .options = &options, .strict = true};
        mark end = walker_mark(&land.walk);
        uint64_t ticks = patrol_share(asked->level) / RETRIAL_DIVISOR;
        trapped = escape_by_search(&way, &end, ticks, false, NULL) != VERDICT_FOUND;
        walker_release(&land.walk, &end);
        escaper_free(&way);
    }
    survey_close(&land);
    text reply = {0};
    WIRE_PUT(&reply, trapped);
    worker_reply(&reply);
}

/* False if `made` has been judged. */
static bool happens_again(subject *level, const trap *found, result *made) {
    text reply = {0};
    if (!subject_work(level, retrial_job, &(retrial){level, found}, &reply, made)) return false;
    bool trapped;
    wire in = wire_open(&reply);
    WIRE_GET(&in, trapped);
    LIST_FREE(&reply);
    if (!trapped)
        result_judge(made, OUTCOME_UNKNOWN, "unconfirmed",
                     "the search found no way out of a state, but a fresh process that played the "
                     "same inputs did");
    return trapped;
}

static void note_no_return(const subject *level, const trap_facts *known, result *made) {
    char *where = position_describe(known->no_return);
    result_note(made, "the point of no return is tick %" PRIu32 " (%s) of the replay, at %s",
                known->no_return_tick, subject_seconds(level, known->no_return_tick).digits, where);
    result_detail(made, "no_return",
                  json_pack("{sI so so sI}", "tick", (json_int_t)known->no_return_tick, "x",
                            json_of_figure(known->no_return.x), "y",
                            json_of_figure(known->no_return.y), "room",
                            (json_int_t)known->no_return.room));
    if (!known->exact)
        result_approximate(made,
                           "the point of no return: found by shorter searches, so it may be later");
    free(where);
}

static void judge_trap(subject *level, const trap *found, result *made) {
    const trap_facts *known = &found->facts;
    char *where = position_describe(made->at);
    if (known->verdict == VERDICT_BUDGET || known->verdict == VERDICT_MEMORY) {
        bool ticks = known->verdict == VERDICT_BUDGET;
        result_judge(
            made, OUTCOME_UNKNOWN, ticks ? "budget" : "memory",
            "no way to win or die was found from %s, but the search did not end (raise %s)", where,
            ticks ? "--budget" : "memory_mb");
    } else if (doctor_vouches(level, made) && happens_again(level, found, made)) {
        result_judge(made, OUTCOME_FAIL, "trapped", "the player can neither win nor die %s %s",
                     known->frozen    ? "and cannot move, at"
                     : known->falling ? "and falls for ever from"
                                      : "from",
                     where);
        note_no_return(level, known, made);
        result_detail(made, "proved", json_boolean(known->verdict == VERDICT_EXHAUSTED));
    }
    free(where);
}

static void report_trap(subject *level, const trap *found, result *made) {
    replay shown = {0};
    if (subject_record(level, &found->route, &shown, made)) {
        /* An endless fall has no place but the one where it begins. */
        const trap_facts *known = &found->facts;
        made->at = known->falling && known->no_return.known ? known->no_return : known->at;
        if (!made->at.known) made->at = position_at_end(&shown);
        result_approximate(made, "inputs: %s", level->setup->inputs.description);
        for (size_t i = 0; i < found->approximated.count; i++)
            string_list_add(&made->approximated, found->approximated.items[i]);
        judge_trap(level, found, made);
    }
    replay_free(&shown);
}

static void pass(const subject *level, const patrol *taken, result *made) {
    const trap_counts *counts = &taken->traps.counts;
    char *covered = patrol_describe(taken);
    if (!taken->covered.proved) {
        result_judge(made, OUTCOME_PASS, "free", "a way out from each of %s states, drawn from %s",
                     number_brief(counts->cleared).digits, covered);
        result_approximate(made,
                           "sampling: %" PRIu64 " of the %" PRIu64
                           " states that were set aside got out, most of "
                           "them only as far as a state like one that had; %" PRIu64
                           " late states were played to the end",
                           counts->cleared, counts->suspects, counts->audits);
    } else if (counts->spoiled) {
        result_judge(made, OUTCOME_PASS, "free", "no trap of its own in %s", covered);
    } else {
        result_judge(made, OUTCOME_PASS, "free", "a way out from %s", covered);
    }
    if (counts->spoiled)
        result_note(made, "the player may be trapped after breaking a rule; see rules");
    patrol_account(level, taken, made);
    free(covered);
}

static void run(subject *level, results *out) {
    result *made = results_add(out, softlock_check.name, level->level->name);
    bool reach_failed = !level->finished && level->checks & check_set_of(&reach_check);
    const patrol *taken = reach_failed ? level->patrol : patrol_take(level, made);
    if (!taken && !reach_failed) return;
    if (!taken || !taken->covered.won) {
        result_judge(made, OUTCOME_SKIPPED, "unfinished",
                     "no way to finish the level is known; see reach");
        return;
    }
    if (!taken->traps.traps.count) pass(level, taken, made);
    for (size_t i = 0; i < taken->traps.traps.count && !level->stopped_in; i++)
        report_trap(level, &taken->traps.traps.items[i],
                    i ? results_add(out, softlock_check.name, level->level->name) : made);
}

const check softlock_check = {.name = "softlock", .run = run};
