/* Can the player get somewhere from which the level can be neither won nor started again?
 * docs/softlock.md explains the method. */
#include <inttypes.h>

#include "checks/reach/borrow.h"
#include "checks/softlock/trap.h"

typedef struct watcher {
    sample_set samples;
    death_set deaths;
    bool won_alive; /* some run has won without a death */
} watcher;

/* What comes of a game's deaths, if `respawns` is set. */
typedef enum death_outcome { COMES_BACK, NEVER_COMES_BACK, PUT_BACK_DEAD } death_outcome;

static void sample_tick(coverage_run *run, void *work) {
    watcher *self = work;
    const struct stepper *stepper = &run->explorer.stepper;
    self->won_alive |= stepper->view->status == FH_WON && !stepper->life->deaths;
    if (run->stage != COVERAGE_EXPLORING || stepper->view->status != FH_PLAYING) return;
    if (stepper->now.dead) {
        deaths_offer(&self->deaths, &run->explorer);
    } else {
        samples_offer(&self->samples, &run->explorer);
    }
}

static bool forbids_forced_deaths(const level_context *level) {
    return rulebook_for(&level->project->rules, &level->game->buttons, level->name)
        .no_forced_deaths;
}

static void ask_questions(coverage_run *run, watcher *self, trap_report *out) {
    bool exact = run->summary.exhaustive;
    if (exact && !run->graph.numbers.count) return;
    if (exact) traps_find_exact(run, run->level->launch.respawns ? CAN_WIN : CAN_END, out);
    if (!exact) traps_find_sampled(run, CAN_END, &self->samples, &self->deaths, out);
    if (out->traps.count || !forbids_forced_deaths(run->level)) return;
    if (exact) {
        traps_find_exact(run, CAN_WIN_ALIVE, out);
    } else if (self->won_alive) {
        traps_find_sampled(run, CAN_WIN_ALIVE, &self->samples, &self->deaths, out);
    } else {
        out->counts.needs_death = true;
    }
}

static death_outcome outcome_of_deaths(const death_set *deaths) {
    if (deaths->stays_dead.count && !deaths->respawns.count) return NEVER_COMES_BACK;
    return deaths->was_put_back ? PUT_BACK_DEAD : COMES_BACK;
}

static void trap_free(trap *found) {
    LIST_FREE(&found->route);
    string_list_free(&found->approximated);
}

/* The findings are what comes of deaths, and the run that shows it if the player stays dead; or
 * else the counts, and then each trap. */
static void find_traps(coverage_run *run, void *work, text *findings) {
    watcher *self = work;
    trap_report report = {0};
    if (findings) deaths_follow(&self->deaths, &run->explorer, run->allowance);
    death_outcome seen = outcome_of_deaths(&self->deaths);
    if (findings) WIRE_PUT(findings, seen);
    if (findings && seen != COMES_BACK) {
        wire_put_inputs(findings, &self->deaths.stays_dead);
    } else if (findings && run->summary.won) {
        ask_questions(run, self, &report);
        WIRE_PUT(findings, report.counts);
    }
    for (size_t i = 0; i < report.traps.count; i++) {
        trap *one = &report.traps.items[i];
        WIRE_PUT(findings, one->facts);
        wire_put_inputs(findings, &one->route);
        wire_put_strings(findings, &one->approximated);
        trap_free(one);
    }
    LIST_FREE(&report.traps);
    samples_free(&self->samples, &run->explorer.stepper);
    deaths_free(&self->deaths, &run->explorer.stepper);
}

static void judge_staying_dead(level_context *level, death_outcome seen, wire *in,
                               struct result *result) {
    inputs route = {0};
    wire_get_inputs(in, &route);
    replay shown = {0};
    if (level_record(level, START_COLD, &route, &shown, result)) {
        result->at = position_at_end(&shown);
        char *where = position_describe(result->at);
        if (shown.end != REPLAY_DEAD) {
            result_judge(result, OUTCOME_UNKNOWN, "unconfirmed",
                         "the player stayed dead in the search, but not in a fresh process");
        } else if (seen == PUT_BACK_DEAD) {
            result_judge(result, OUTCOME_FAIL, "death-loop",
                         "the player is put back at %s, and is dead there on every tick", where);
        } else {
            result_judge(result, OUTCOME_UNKNOWN, "no-respawn",
                         "respawns is set, but the player never comes back to life: still dead "
                         "after %d s, at %s",
                         RESPAWN_SECONDS, where);
            result_note(result, "if the game does respawn, the status must go back to playing, "
                                "`inputs` must have any button that it waits for, and the respawn "
                                "point must not kill; if not, remove respawns from [game]");
        }
        free(where);
    }
    replay_free(&shown);
    LIST_FREE(&route);
}

static void pass(const coverage_summary *summary, const trap_counts *counts,
                 struct result *result) {
    char *covered = coverage_describe(summary);
    if (summary->exhaustive) {
        result_judge(result, OUTCOME_PASS, "free", "%s %s",
                     counts->left_to_rules ? "no trap of its own in" : "a way out from", covered);
    } else {
        result_judge(result, OUTCOME_PASS, "free",
                     "a way out from each of %s states, drawn from %s",
                     number_brief(counts->cleared).digits, covered);
        result_approximate(result,
                           "sampling: %" PRIu64 " of %" PRIu64 " sampled states got out, most of "
                           "them only as far as a known-safe state; %" PRIu64
                           " late states were played to the end",
                           counts->cleared, counts->samples, counts->late_cleared);
    }
    if (counts->respawns_cleared)
        result_approximate(result, "deaths: %" PRIu64 " sampled respawns were played to a win",
                           counts->respawns_cleared);
    if (counts->needs_death)
        result_note(result,
                    "no_forced_deaths was not checked, since no win without a death is known");
    if (counts->left_to_rules)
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
    trap_counts counts = {0};
    death_outcome seen = COMES_BACK;
    if (in->left) WIRE_GET(in, seen);
    if (covered.summary.won && seen == COMES_BACK) WIRE_GET(in, counts);
    if (seen != COMES_BACK) {
        judge_staying_dead(level, seen, in, result);
    } else if (!covered.summary.won && reach_failed) {
        result_judge(result, OUTCOME_SKIPPED, "unfinished",
                     "no way to finish the level is known; see reach");
    } else if (!covered.summary.won && !covered.summary.cut_short) {
        judge_unwon(level, result, out);
    } else if (!in->left) {
        pass(&covered.summary, &counts, result);
        bool unexplored = covered.summary.cut_short && !covered.summary.exhaustive;
        coverage_conclude(level, &covered, unexplored || counts.cut_short, result);
    }
    for (size_t i = 0; in->left && !level->stopped_in; i++) {
        trap found = {0};
        WIRE_GET(in, found.facts);
        wire_get_inputs(in, &found.route);
        wire_get_strings(in, &found.approximated);
        trap_judge(level, &found, i ? results_add(out, softlock_check.name, level->name) : result);
        trap_free(&found);
    }
    string_list_free(&covered.approximated);
}

static const coverage_observer sampler = {
    .size = sizeof(watcher), .tick = sample_tick, .report = find_traps};

const check softlock_check = {.name = "softlock", .run = run, .observer = &sampler};
