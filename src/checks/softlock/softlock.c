/* Can the player get somewhere from which the level can be neither won nor lost? docs/softlock.md
 * explains the method. */
#include <inttypes.h>

#include "checks/doctor/doctor.h"
#include "checks/reach/borrow.h"
#include "checks/softlock/escape.h"
#include "checks/softlock/trap.h"
#include "result/json.h"

enum {
    CONFIRM_DIVISOR = 32, /* of the allowance, for the search that confirms a trap */
    STRUGGLES = 64        /* random inputs that show how a trap holds the player */
};

static const double struggle_seconds = 0.1;

static void sample_tick(coverage_run *run, void *samples) {
    if (run->stage == COVERAGE_EXPLORING && run->explorer.stepper.view->status == FH_PLAYING)
        samples_offer(samples, &run->explorer);
}

static void trap_free(trap *found) {
    LIST_FREE(&found->route);
    string_list_free(&found->approximated);
}

/* The findings are the tally, and then each trap. */
static void find_traps(coverage_run *run, void *samples, text *findings) {
    trap_report report = {0};
    if (findings && run->summary.won) {
        if (!run->summary.exhaustive) traps_find_sampled(run, samples, &report);
        if (run->summary.exhaustive && run->graph.numbers.count) traps_find_exact(run, &report);
        WIRE_PUT(findings, report.tally);
    }
    for (size_t i = 0; i < report.traps.count; i++) {
        trap *one = &report.traps.items[i];
        WIRE_PUT(findings, one->facts);
        wire_put_inputs(findings, &one->route);
        wire_put_strings(findings, &one->approximated);
        trap_free(one);
    }
    LIST_FREE(&report.traps);
    samples_free(samples, &run->explorer.stepper);
}

typedef struct confirmation {
    const level_context *level;
    const trap *found;

    /* What a cold start saw. */
    bool trapped;
    bool frozen;  /* no button moves the player */
    bool falling; /* and it never comes to rest */
    position no_return;
} confirmation;

/* Plays the trap's route, and makes a brief search from its end. */
static void confirm_job(struct target *target, const void *context) {
    confirmation seen = *(const confirmation *)context;
    const inputs *route = &seen.found->route;
    uint32_t no_return = seen.found->facts.no_return_tick;
    search_options options = level_search_options(seen.level);
    options.stepper.budget = UINT64_MAX;
    struct explorer explorer = {0};
    struct stepper *stepper = &explorer.stepper;
    stepper_open(stepper, target, &options.stepper);
    escaper escape = {.explorer = &explorer, .options = &options, .strict = true};
    if (seen.level->finished) known_route_learn(&escape.route, stepper, &seen.level->route);
    stepper_restore(stepper, &stepper->start);
    seen.trapped = stepper_play_slice(stepper, route, 0, no_return) &&
                   !known_route_holds(&escape.route, target);
    seen.no_return = position_of_view(target_observe(target));
    seen.trapped = seen.trapped && stepper_play_slice(stepper, route, no_return, UINT64_MAX);
    if (seen.trapped) {
        checkpoint end = stepper_save(stepper);
        seen.frozen = seen.falling = true;
        for (unsigned i = 0; i < STRUGGLES; i++) {
            uint32_t held = stepper_any_input(stepper);
            for (uint32_t left = stepper_ticks_in(stepper, struggle_seconds);
                 left && stepper_step(stepper, held); left--) {
                seen.frozen &= stepper->now.still > 0;
                seen.falling &= stepper->now.dy < 0;
            }
        }
        uint64_t ticks = coverage_allowance(seen.level) / CONFIRM_DIVISOR;
        seen.trapped = escape_by_search(&escape, &end, ticks, false, NULL) != VERDICT_FOUND;
        stepper_release(stepper, &end);
    }
    escaper_free(&escape);
    explorer_close(&explorer);
    text reply = {0};
    WIRE_PUT(&reply, seen);
    worker_reply(&reply);
}

static void fail(const confirmation *seen, struct result *result) {
    const trap *found = seen->found;
    position no_return = seen->no_return;
    uint32_t tick = found->facts.no_return_tick;
    /* An endless fall has no resting place, so it is put where it begins. */
    if (seen->falling && no_return.known) result->at = no_return;
    char *where = position_describe(result->at), *no_return_at = position_describe(no_return);
    result_judge(result, OUTCOME_FAIL, "trapped", "the player can neither win nor die %s %s",
                 seen->frozen    ? "and cannot move, at"
                 : seen->falling ? "and falls for ever from"
                                 : "from",
                 where);
    result_note(result, "the point of no return is tick %" PRIu32 " (%s) of the replay, at %s",
                tick, level_seconds(seen->level, tick).digits, no_return_at);
    result_detail(result, "no_return",
                  json_pack("{sI so so sI}", "tick", (json_int_t)tick, "x",
                            json_of_figure(no_return.x), "y", json_of_figure(no_return.y), "room",
                            (json_int_t)no_return.room));
    result_detail(result, "proved", json_boolean(found->facts.verdict == VERDICT_EXHAUSTED));
    if (found->facts.precision != PRECISION_EXACT)
        result_approximate(result, "the point of no return: %s",
                           found->facts.precision == PRECISION_ROUGH
                               ? "the budget ended before it was found, so it may be far earlier"
                               : "found by shorter searches, so it may be later");
    free(where);
    free(no_return_at);
}

static void judge_trap(level_context *level, const trap *found, struct result *result) {
    replay shown = {0};
    bool lived = level_record(level, START_WARM, &found->route, &shown, result);
    if (lived) result->at = found->facts.at.known ? found->facts.at : position_at_end(&shown);
    replay_free(&shown);
    if (!lived) return;
    result_approximate(result, "inputs: %s", level->inputs->description);
    for (size_t i = 0; i < found->approximated.count; i++)
        string_list_add(&result->approximated, found->approximated.items[i]);

    if (found->facts.verdict == VERDICT_BUDGET || found->facts.verdict == VERDICT_MEMORY) {
        bool ticks = found->facts.verdict == VERDICT_BUDGET;
        char *where = position_describe(result->at);
        result_judge(
            result, OUTCOME_UNKNOWN, ticks ? "budget" : "memory",
            "no way to win or die was found from %s, but the search did not end (raise %s)", where,
            ticks ? "--budget" : "memory_mb");
        free(where);
        return;
    }
    if (found->facts.doubted) {
        char *where = position_describe(result->at);
        result_judge(result, OUTCOME_UNKNOWN, "unconfirmed",
                     "no way to win or die was found from %s, but the search also misses the way "
                     "that is known to win; report what opens that way in view.mode",
                     where);
        free(where);
        return;
    }
    bool proved = found->facts.verdict == VERDICT_EXHAUSTED;
    confirmation seen = {.level = level, .found = found};
    text reply = {0};
    if (!(proved ? doctor_vouches_for_proof : doctor_vouches)(level, result) ||
        !level_work(level, START_COLD, confirm_job, &seen, &reply, result))
        return;
    wire in = wire_open(&reply);
    WIRE_GET(&in, seen);
    LIST_FREE(&reply);
    if (seen.trapped) {
        fail(&seen, result);
    } else {
        result_judge(result, OUTCOME_UNKNOWN, "unconfirmed",
                     "the search found no way out of a state, but a fresh process that played the "
                     "same inputs did");
    }
}

static void pass(const coverage_summary *summary, const trap_tally *tally, struct result *result) {
    char *covered = coverage_describe(summary);
    if (summary->exhaustive) {
        result_judge(result, OUTCOME_PASS, "free", "%s %s",
                     tally->left_to_rules ? "no trap of its own in" : "a way out from", covered);
    } else {
        result_judge(result, OUTCOME_PASS, "free",
                     "a way out from each of %s states, drawn from %s",
                     number_brief(tally->cleared).digits, covered);
        result_approximate(result,
                           "sampling: %" PRIu64 " of %" PRIu64 " sampled states got out, most of "
                           "them only as far as a known-safe state; %" PRIu64
                           " late states were played to the end",
                           tally->cleared, tally->samples, tally->late_cleared);
    }
    if (tally->left_to_rules)
        result_note(result, "the player may be trapped after breaking a rule; see rules");
    free(covered);
}

/* With no win to work back from, there is no telling a trap from the rest of the level. */
static void judge_unwon(level_context *level, struct result *result, results *out) {
    results kept = {0};
    const struct result *reach = level->finished ? NULL : reach_borrow(level, result, out, &kept);
    if (reach && !level->finished) {
        reach_adopt(level, reach, result);
    } else {
        result_judge(result, OUTCOME_UNKNOWN, "no-route",
                     "the level can be finished, but exploring it met no win; save a route with "
                     "--save, or raise --budget");
    }
    results_free(&kept);
}

static void run(level_context *level, results *out) {
    struct result *result = results_add(out, softlock_check.name, level->name);
    /* After reach has failed, a coverage run that may yet win is worth reading but not making. */
    bool reach_failed = !level->finished && level->checks & CHECK_SET(CHECK_REACH);
    coverage_report covered = {0};
    if ((!reach_failed || level->coverage.count) &&
        !level_cover(level, CHECK_SOFTLOCK, &covered, result))
        return;
    wire *in = &covered.findings;
    trap_tally tally = {0};
    if (covered.summary.won) WIRE_GET(in, tally);
    if (!covered.summary.won && reach_failed) {
        result_judge(result, OUTCOME_SKIPPED, "unfinished",
                     "no way to finish the level is known; see reach");
    } else if (!covered.summary.won && !covered.summary.cut_short) {
        judge_unwon(level, result, out);
    } else if (!in->left) {
        pass(&covered.summary, &tally, result);
        bool unexplored = covered.summary.cut_short && !covered.summary.exhaustive;
        coverage_conclude(level, &covered, unexplored || tally.cut_short, result);
    }
    for (size_t i = 0; in->left && !level->stopped_in; i++) {
        trap found = {0};
        WIRE_GET(in, found.facts);
        wire_get_inputs(in, &found.route);
        wire_get_strings(in, &found.approximated);
        judge_trap(level, &found, i ? results_add(out, softlock_check.name, level->name) : result);
        trap_free(&found);
    }
    string_list_free(&covered.approximated);
}

static const coverage_observer sampler = {
    .size = sizeof(sample_set), .tick = sample_tick, .report = find_traps};

const check softlock_check = {.name = "softlock", .run = run, .observer = &sampler};
