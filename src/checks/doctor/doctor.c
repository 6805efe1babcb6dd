/* A round of the examination has three parts. A differential run and a few trials look for any
 * difference. Trials from cold starts then isolate the one variation that causes it. Last, its
 * route is shrunk. */
#include "checks/doctor/doctor.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "checks/doctor/differential.h"
#include "checks/doctor/untracked.h"
#include "result/json.h"
#include "run/budget.h"

enum {
    /* An exploration takes this share of the level's effort, and more for a long route. */
    EFFORT_DIVISOR = 1000,
    TICKS_PER_ROUTE_TICK = 10,
    LEAST_SECONDS = 10,     /* of game time beyond the route; less would test next to nothing */
    LEAST_IN_DOUBT = 20000, /* ticks, once a round has left a doubt, or with no route */
    ROUND_COST = 8,         /* in explorations, at most: two, the test of keys, and the trials */

    /* A brief round takes a share of what the asking check spent, or of the default budget. */
    BRIEF_SPENT_DIVISOR = 20,
    BRIEF_DEFAULT_DIVISOR = 3200,
    BRIEF_ROUND_COST = 3, /* in explorations: two, and the test of keys; trials have the rest */

    /* Cold starts are fitted into so many seconds, at their declared cost. */
    ROUNDS_SECONDS = 1,
    MOST_ROUNDS = 3,
    CONTROLS_SECONDS = 8,
    LEAST_CONTROLS = 4,
    MOST_CONTROLS = 24,
    DIFFERING_PLAIN_CONTROLS = 3,

    MOST_NAMES = 4 /* of variables, in a message */
};

/* At the declared cost of a tick: the most that a long route adds to an exploration beyond its own
 * ticks, and that a restore trial takes beyond an exploration's. */
static const double extra_seconds = 0.1;

/* In the order in which they are blamed. */
typedef enum fault {
    FAULT_RANDOM,
    FAULT_DRAW,
    FAULT_MEMORY,
    FAULT_ADDRESS,
    FAULT_CLOCK,
    FAULT_RESTORE,
    FAULT_RESET,
    FAULTS
} fault;

static const struct {
    const char *kind, *run, *cause;
    variation varied;
} faults[FAULTS] = {
    {"random",
     "a second fresh process",
     "the game draws on something that changes from run to run, such as the clock, the process id "
     "or the system's entropy",
     {.drawn = false}},
    {"draw",
     "a run that draws",
     "drawing changes the game: a rule, a clamp or the simulation's random generator is in draw",
     {.drawn = true}},
    {"uninitialized",
     "a run with junk in new memory",
     "the game reads a local variable, or a part of a malloc'd block, that it never set",
     {.conditions.junk = true}},
    {"address",
     "a run at other addresses",
     "the game orders or hashes things by their pointers",
     {.conditions.moved = true}},
    {"clock",
     "a run whose clocks keep to the ticks",
     "the game reads the system's clock, where it should count ticks or use `seed`",
     {.conditions.hold_all = true}},
    {"restore",
     "a run that is saved and restored",
     "something outside the state changes during tick",
     {.rewound = true}},
    {"restore",
     "a run after a reset",
     "earlier play leaves something behind that snapshots do not hold, such as a file",
     {.after_reset = true}},
};

/* One round. */
typedef struct examination {
    level_context *level;
    struct result *result;
    bool shrinks;
    uint64_t brief; /* if not 0, the round is to take about so many ticks */
    differential_run run;
    bool suspicious; /* two runs have differed, whether or not that is confirmed */

    /* The finding. */
    fault fault;
    variation varied;
    inputs route, prelude;
    difference seen;
} examination;

/* How many times `starts` cold starts fit in `seconds`. */
static unsigned affordable(const level_context *level, double seconds, int starts, unsigned least,
                           unsigned most) {
    uint64_t count = budget_count(seconds, starts * level->game->traits.costs.start);
    return count < least ? least : count > most ? most : (unsigned)count;
}

static bool trial_fits(const variation *varied, const inputs *route, uint64_t ticks) {
    return inputs_ticks(route) + trial_ticks(varied, route) <= ticks;
}

static uint64_t extra_ticks(const level_context *level) {
    return budget_count(extra_seconds, level->game->traits.costs.tick);
}

/* What a restore trial is worth. In a brief round, that is what the round has left. */
static uint64_t spare_ticks(const examination *self) {
    uint64_t left = level_ticks_left(self->level), spent = self->result->ticks;
    if (!self->level->route.count) return left;
    uint64_t spare = self->run.ticks + extra_ticks(self->level);
    if (self->brief) spare = spent < self->brief ? self->brief - spent : 0;
    return spare < left ? spare : left;
}

/* Isolating a fault. */

static bool differs(examination *self, inputs *route) {
    if (!trial_differs(self->level, &no_variation, &self->varied, route, &self->seen, self->result))
        return false;
    /* A rewind looks ahead, so the ticks after the difference may have caused it. */
    if (!self->varied.rewound) inputs_truncate(route, self->seen.tick);
    return true;
}

/* Tries a fault as the finding. With a prelude, that takes the place of the fault's variation. */
static bool shows(examination *self, fault which, const inputs *prelude, const inputs *route) {
    self->fault = which;
    self->varied = prelude ? (variation){.prelude = &self->prelude} : faults[which].varied;
    if (prelude) inputs_copy(&self->prelude, prelude);
    inputs_copy(&self->route, route);
    return differs(self, &self->route);
}

/* Finds the one variation that makes `route` differ from a plain cold start. */
static bool isolate(examination *self, const inputs *route) {
    const game_traits *traits = &self->level->game->traits;
    self->suspicious = true;
    for (fault which = 0; which < FAULT_RESTORE; which++) {
        if (which == FAULT_DRAW && !traits->has_draw && !self->level->launch.skipped) continue;
        if (which == FAULT_CLOCK && (!traits->can_hold_all || self->run.hold_all_refusal)) continue;
        if (shows(self, which, NULL, route)) return true;
    }
    if (shows(self, FAULT_RESTORE, route, route)) return true;
    for (size_t i = 0; i < self->run.suspects.count; i++)
        if (shows(self, FAULT_RESTORE, &self->run.suspects.items[i], route)) return true;
    return shows(self, FAULT_RESTORE, NULL, route) ||
           (self->level->launch.warm && shows(self, FAULT_RESET, NULL, route));
}

/* Both explorations restore snapshots, so they may agree although there is state that no snapshot
 * holds, such as a file. This compares a run that restores with one that never does, on as much of
 * `whole` as fits in `ticks`. */
static bool fails_to_restore(examination *self, const inputs *whole, uint64_t ticks) {
    variation plain = {.after_reset = self->level->launch.warm != NULL}, rewound = plain;
    rewound.rewound = true;
    rewound.seldom = !trial_fits(&rewound, whole, spare_ticks(self));
    inputs route = {0};
    inputs_copy(&route, whole);
    while (route.count && !trial_fits(&rewound, &route, ticks))
        inputs_truncate(&route, inputs_ticks(&route) / 2);
    bool fails = route.count &&
                 trial_differs(self->level, &plain, &rewound, &route, &self->seen, self->result) &&
                 isolate(self, &route);
    LIST_FREE(&route);
    return fails;
}

/* Whether `needed` pairs of like runs differ. */
static bool controls_differ(examination *self, variation control, unsigned needed) {
    unsigned pairs = affordable(self->level, CONTROLS_SECONDS, 2, LEAST_CONTROLS, MOST_CONTROLS);
    difference seen = {0};
    while (pairs-- && needed)
        needed -= trial_differs(self->level, &control, &control, &self->route, &seen, self->result);
    free(needed ? seen.words : self->seen.words);
    if (!needed) self->seen = seen;
    return !needed;
}

/* A route ends at its first difference, so two runs of a game that draws on true chance may well
 * agree, and the next variation be blamed. More pairs of like runs rule that out. A suspect clock
 * is virtual in both, or the turn of a second would pass for chance. That makes the system's
 * entropy virtual too, so plain pairs are tried as well, and more than a second's turn must show.
 */
static void rule_out_chance(examination *self) {
    if (self->fault == FAULT_RANDOM) return;
    bool is_clock = self->fault == FAULT_CLOCK;
    if (!controls_differ(self, (variation){.conditions.hold_all = is_clock}, 1) &&
        !(is_clock && controls_differ(self, no_variation, DIFFERING_PLAIN_CONTROLS)))
        return;
    self->fault = FAULT_RANDOM;
    self->varied = no_variation;
    inputs_truncate(&self->route, self->seen.tick);
}

/* Reporting. A game that fails here cannot be trusted to reset, so every try starts cold. */

static void shrink_with(examination *self, inputs *route, shrink_test *test) {
    if (self->shrinks) level_shrink(self->level, START_COLD, route, test, self, self->result);
}

static bool route_still_differs(void *context, inputs *route) {
    examination *self = context;
    return trial_fits(&self->varied, route, level_ticks_left(self->level)) && differs(self, route);
}

static bool prelude_still_matters(void *context, inputs *prelude) {
    examination *self = context;
    variation varied = {.prelude = prelude};
    return trial_fits(&varied, &self->route, level_ticks_left(self->level)) &&
           trial_differs(self->level, &no_variation, &varied, &self->route, &self->seen,
                         self->result);
}

static void note_inputs(examination *self, const char *lead, const inputs *moves) {
    char *words = inputs_describe(moves, &self->level->game->buttons);
    result_note(self->result, "%s: %s", lead, words);
    free(words);
}

/* Takes `cause`. */
static void attach_evidence(examination *self, uint64_t tick, char *cause) {
    result_detail(self->result, "tick", json_integer((json_int_t)tick));
    result_detail(self->result, "cause", json_of_text(cause));
    free(cause);
    replay recorded;
    if (level_record(self->level, START_COLD, &self->route, &recorded, self->result))
        self->result->at = self->seen.at;
    replay_free(&recorded);
}

static void report_fault(examination *self) {
    rule_out_chance(self);
    /* A game that draws inside its ticks is not at fault for that. We are, for leaving it out. */
    if (self->fault == FAULT_DRAW &&
        level_needs_drawing(self->level, string_format("with it, on tick %" PRIu64 ", %s",
                                                       self->seen.tick, self->seen.words)))
        return;
    /* Each try would add to the history of the one instance that shows a reset's fault. */
    if (self->fault != FAULT_RESET) shrink_with(self, &self->route, route_still_differs);
    bool played_twice = self->varied.prelude && prelude_still_matters(self, &self->route);
    if (played_twice) inputs_copy(&self->prelude, &self->route);
    if (self->varied.prelude && !played_twice)
        shrink_with(self, &self->prelude, prelude_still_matters);
    char *culprit =
        self->fault == FAULT_RESTORE
            ? untracked_find_culprit(self->level, &self->varied, &self->route, self->result)
            : NULL;
    char *cause = culprit
                      ? string_format("%s changes during tick but lies outside the state", culprit)
                      : string_copy(faults[self->fault].cause);
    free(culprit);
    result_judge(self->result, OUTCOME_FAIL, faults[self->fault].kind,
                 "%s differs on tick %" PRIu64 ": %s", faults[self->fault].run, self->seen.tick,
                 cause);
    result_note(self->result, "there, %s", self->seen.words);
    if (played_twice) {
        result_note(self->result,
                    "that run had played the same inputs before, and been restored to its start");
    } else if (self->varied.prelude) {
        note_inputs(self, "before it was restored to its start, that run played", &self->prelude);
    }
    attach_evidence(self, self->seen.tick, cause);
}

static bool future_still_differs(void *context, inputs *future) {
    examination *self = context;
    key_findings trial = self->run.keys;
    trial.future = *future;
    bool confirmed = key_findings_confirm(self->level, &trial, &self->seen, NULL, self->result);
    *future = trial.future;
    return confirmed;
}

/* `way` stands for the first of the two. */
static bool way_still_differs(void *context, inputs *way) {
    examination *self = context;
    key_findings trial = {.ways = {*way, self->run.keys.ways[1]}};
    inputs_copy(&trial.future, &self->run.keys.future);
    bool confirmed = key_findings_confirm(self->level, &trial, &self->seen, NULL, self->result);
    LIST_FREE(&trial.future);
    return confirmed;
}

static void report_key(examination *self) {
    key_findings *keys = &self->run.keys;
    shrink_with(self, &keys->future, future_still_differs);
    for (int turn = 0; turn < 2; turn++) {
        shrink_with(self, &keys->ways[0], way_still_differs);
        inputs first = keys->ways[0];
        keys->ways[0] = keys->ways[1];
        keys->ways[1] = first;
    }
    char *left_out = NULL;
    key_findings_confirm(self->level, keys, &self->seen, &left_out, self->result);
    char *cause = string_format("the key leaves out %s",
                                left_out && *left_out ? left_out : "something that matters");
    free(left_out);
    inputs_copy(&self->route, &keys->ways[1]);
    uint64_t meeting = inputs_ticks(&self->route), tick = meeting + self->seen.tick;
    inputs_add_slice(&self->route, &keys->future, 0, UINT64_MAX);
    result_judge(self->result, OUTCOME_FAIL, "key",
                 "two states have the same key on tick %" PRIu64 " and differ on tick %" PRIu64
                 ": %s",
                 meeting, tick, cause);
    result_note(self->result, "there, %s", self->seen.words);
    note_inputs(self, "the replay shows one; the other comes of", &keys->ways[0]);
    attach_evidence(self, tick, cause);
}

/* The examination. */

static uint64_t least_exploration_ticks(const level_context *level) {
    return inputs_ticks(&level->route) +
           (uint64_t)ceil(LEAST_SECONDS * level->game->traits.tick_hz);
}

/* 0 if too little of the budget is left for a round. */
static uint64_t exploration_ticks(const level_context *level, uint64_t brief) {
    uint64_t least = least_exploration_ticks(level), most = level_ticks_left(level) / ROUND_COST;
    uint64_t route = inputs_ticks(&level->route), for_route = TICKS_PER_ROUTE_TICK * route;
    if (for_route > route + extra_ticks(level)) for_route = route + extra_ticks(level);
    uint64_t wanted = (level_effort(level) + level_surplus(level)) / EFFORT_DIVISOR + for_route;
    if (brief && wanted > brief / BRIEF_ROUND_COST) wanted = brief / BRIEF_ROUND_COST;
    return most < least ? 0 : wanted < least ? least : wanted > most ? most : wanted;
}

static bool lacked_memory(const struct result *result) {
    return strcmp(result->kind, "memory") == 0;
}

/* False if another round is worth taking. Two runs can agree by luck, so a divergence may not show
 * again. And whether untracked state makes a difference depends on what is explored first. */
static bool examine_round(examination *self, uint64_t round, bool last_if_sound) {
    level_context *level = self->level;
    struct result *result = self->result;
    differential_run *run = &self->run;
    uint64_t ticks = exploration_ticks(level, self->brief);
    bool in_doubt = round || !(self->brief || level->route.count);
    if (in_doubt && ticks < LEAST_IN_DOUBT &&
        level_ticks_left(level) / ROUND_COST >= LEAST_IN_DOUBT)
        ticks = LEAST_IN_DOUBT;
    if (!differential_explore(level, ticks, round, run, result)) return true;
    if (lacked_memory(result)) return true; /* a run that was cut short has not diverged */
    if ((run->diverged && isolate(self, &run->divergence)) ||
        fails_to_restore(self, &level->route, level_ticks_left(level) / 2) ||
        fails_to_restore(self, &run->deepest, spare_ticks(self))) {
        report_fault(self);
        return true;
    }
    if (run->keys.broken && key_findings_confirm(level, &run->keys, &self->seen, NULL, result)) {
        report_key(self);
        return true;
    }
    if (lacked_memory(result)) return true;
    if (self->suspicious) {
        text names = {0};
        for (size_t i = 0; i < run->untracked.count && i < MOST_NAMES; i++)
            text_printf(&names, "%s%s", i ? ", " : "; outside the state, there are changes in ",
                        run->untracked.items[i]);
        result_judge(
            result, OUTCOME_UNKNOWN, "unconfirmed",
            "two runs diverged, but no one change makes that route differ from a cold start%s",
            names.count ? names.items : "");
        LIST_FREE(&names);
    }
    if (*result->kind) return false; /* a later round may explain a divergence, but not excuse it */
    /* A brief round is enough only if it could look for untracked state, and saw none. */
    const game_traits *traits = &level->game->traits;
    bool saw_all = traits->holds_all || (traits->can_hold_all && !run->hold_all_refusal);
    bool wants_more =
        self->brief ? run->untracked.count || !saw_all : run->untracked.count && !last_if_sound;
    if (wants_more && exploration_ticks(level, 0)) return false;

    result_judge(result, OUTCOME_PASS, "deterministic",
                 "repeats exactly, on each of %s ticks in %s place%s",
                 number_brief(run->ticks).digits, number_brief(run->cells).digits,
                 run->cells == 1 ? "" : "s");
    if (traits->has_key)
        result_judge(result, result->outcome, result->kind,
                     "%s; %s pairs of states with the same `key` play alike", result->message,
                     number_brief(run->keys.tested).digits);
    if (level->drawing_effect) {
        result_judge(result, OUTCOME_PASS, faults[FAULT_DRAW].kind, "%s", result->message);
        result_note(result,
                    "warning: drawing changes the game, so it cannot be skipped and every "
                    "check is slower: %s",
                    level->drawing_effect);
    }
    result_approximate(result, "coverage: the known route, and random play from where it leads");
    if (run->hold_all_refusal)
        result_approximate(result, "globals and clocks were tested on two routes only: %s",
                           run->hold_all_refusal);
    if (!traits->can_vary && traits->holds_all)
        result_approximate(result, "addresses and new memory, being the engine's, were not varied");
    if (!traits->can_vary && !traits->holds_all)
        result_approximate(
            result,
            "this foothold has AddressSanitizer, so the heap and the clocks were not varied");
    return true;
}

/* Judges `result`, and leaves the outcome in the level. False if the budget or the memory allows
 * no test. Unless `brief` is 0, a round of about that many ticks comes before the full ones. */
static bool examine(level_context *level, bool shrinks, uint64_t brief, struct result *result) {
    if (!exploration_ticks(level, 0)) {
        result_judge(result, OUTCOME_UNKNOWN, "budget",
                     "not settled, because doctor needs a budget of %" PRIu64 " ticks here",
                     ROUND_COST * least_exploration_ticks(level));
        return false;
    }
    unsigned rounds = affordable(level, ROUNDS_SECONDS, 1, 1, MOST_ROUNDS);
    bool settled = false, skips = level->launch.skipped;
    for (unsigned round = 0; !settled && round < 2 * rounds && exploration_ticks(level, 0);) {
        examination self = {.level = level, .result = result, .shrinks = shrinks, .brief = brief};
        settled = examine_round(&self, round, round + 1 == rounds);
        if (!brief) round++;
        brief = 0;
        differential_run_free(&self.run);
        LIST_FREE(&self.route);
        LIST_FREE(&self.prelude);
        free(self.seen.words);
    }
    if (lacked_memory(result) || (skips && !level->launch.skipped)) return false;
    bool passed = result->outcome == OUTCOME_PASS;
    if (skips) level->drawing = passed ? DRAWING_IDLE : DRAWING_UNTESTED;
    level->examined = true;
    free(level->distrust);
    level->distrust = passed ? NULL : string_copy(result->message);
    if (level->launch.warm) level->launch.warm->vouched = 0;
    if (passed) warm_vouch(&level->launch);
    return true;
}

static bool vouches(level_context *level, uint64_t brief, struct result *result) {
    if (!level->examined) {
        /* It has a budget of its own, and a crash that it meets does not stop later checks. */
        results own = {0};
        struct result *found = results_add(&own, result->check, result->level);
        level_context before = *level;
        level->results = &own;
        level->first_result = 0;
        if (!examine(level, false, brief, found))
            result_judge(result, found->outcome, found->kind, "%s", found->message);
        level->results = before.results;
        level->first_result = before.first_result;
        level->stopped_in = before.stopped_in;
        result->ticks += found->ticks;
        results_free(&own);
    }
    if (level->distrust)
        result_judge(result, OUTCOME_UNKNOWN, "nondeterministic",
                     "not settled, because the game fails doctor: %s", level->distrust);
    return level->examined && !level->distrust;
}

bool doctor_vouches(level_context *level, struct result *result) {
    uint64_t least = budget_default(&level->game->traits.costs) / BRIEF_DEFAULT_DIVISOR;
    uint64_t share = result->ticks / BRIEF_SPENT_DIVISOR;
    return vouches(level, share > least ? share : least, result);
}

bool doctor_vouches_for_proof(level_context *level, struct result *result) {
    return vouches(level, 0, result);
}

static void run(level_context *level, results *out) {
    struct result *result = results_add(out, "doctor", level->name);
    level_recall_route(level);
    examine(level, true, 0, result);
}

const check doctor_check = {.name = "doctor", .run = run};
