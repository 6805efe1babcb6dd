#include "checks/doctor/doctor.h"

#include <inttypes.h>

#include "checks/check.h"
#include "checks/doctor/leak.h"
#include "checks/doctor/tour.h"
#include "result/json.h"
#include "search/route/shrink.h"

enum { TOUR_DIVISOR = 1000, TICKS_FOR_EACH_OF_ROUTE = 10, MOST_NAMES = 4, MOST_ROUNDS = 3 };
enum { CONTROLS = 24 };

/* In the order in which they are blamed. */
typedef enum fault {
    FAULT_RANDOM,
    FAULT_DRAW,
    FAULT_MEMORY,
    FAULT_ADDRESS,
    FAULT_CLOCK,
    FAULT_RESTORE,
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
};

typedef struct case_notes {
    level_context *level;
    struct result *result;
    fault fault;
    variation varied;
    inputs route, prelude;
    difference seen;
    key_findings *keys;
    char *culprit;
} case_notes;

static bool still_differs(void *context, inputs *route) {
    case_notes *self = context;
    if (!trial_differs(self->level, &self->varied, route, &self->seen, self->result)) return false;
    /* A rewind looks ahead, so the ticks after the difference may have caused it. */
    if (!self->varied.rewound) inputs_truncate(route, self->seen.tick);
    return true;
}

static bool shows(case_notes *self, fault which, variation varied, const inputs *route) {
    self->fault = which;
    self->varied = varied;
    inputs_copy(&self->route, route);
    return still_differs(self, &self->route);
}

static bool shows_after(case_notes *self, const inputs *prelude, const inputs *route) {
    inputs_copy(&self->prelude, prelude);
    return shows(self, FAULT_RESTORE, (variation){.preludes = &self->prelude, .prelude_count = 1},
                 route);
}

static bool applies(const level_context *level, const tour *taken, fault which) {
    const game_traits *traits = &level->game->traits;
    if (which == FAULT_DRAW) return traits->has_draw;
    return which != FAULT_CLOCK || (traits->can_hold_all && !taken->not_held);
}

/* Finds the one variation that makes the route of the parting differ in a fresh process. */
static bool isolate(case_notes *self, const tour *taken) {
    for (fault which = 0; which < FAULT_RESTORE; which++)
        if (applies(self->level, taken, which) &&
            shows(self, which, faults[which].varied, &taken->parting))
            return true;
    if (shows_after(self, &taken->parting, &taken->parting)) return true;
    for (size_t i = 0; i < taken->suspects.count; i++)
        if (shows_after(self, &taken->suspects.items[i], &taken->parting)) return true;
    return shows(self, FAULT_RESTORE, faults[FAULT_RESTORE].varied, &taken->parting);
}

/* The two tours cannot differ in what no snapshot holds, such as a file. Restoring on a route can.
 */
static bool fails_to_restore(case_notes *self, const inputs *route) {
    if (!route->count || !shows(self, FAULT_RESTORE, faults[FAULT_RESTORE].varied, route))
        return false;
    return shows(self, FAULT_RANDOM, faults[FAULT_RANDOM].varied, route) ||
           shows(self, FAULT_RESTORE, faults[FAULT_RESTORE].varied, route);
}

/* A route ends at its first difference, so two runs of a game that draws on true chance may well
 * agree, and the next variation be blamed. More pairs of like runs rule that out. A suspect clock
 * is held in both, or the turn of a second would pass for chance. */
static void rule_out_chance(case_notes *self) {
    if (self->fault == FAULT_RANDOM) return;
    variation control = {.conditions.hold_all = self->fault == FAULT_CLOCK, .in_both = true};
    for (int i = 0; i < CONTROLS; i++) {
        if (!trial_differs(self->level, &control, &self->route, &self->seen, self->result))
            continue;
        self->fault = FAULT_RANDOM;
        self->varied = faults[FAULT_RANDOM].varied;
        inputs_truncate(&self->route, self->seen.tick);
        return;
    }
}

static bool prelude_still_matters(void *context, inputs *prelude) {
    case_notes *self = context;
    variation varied = {.preludes = prelude, .prelude_count = 1};
    return trial_differs(self->level, &varied, &self->route, &self->seen, self->result);
}

static void note_inputs(case_notes *self, const char *lead, const inputs *moves) {
    char *words = inputs_describe(moves, &self->level->game->buttons);
    result_note(self->result, "%s: %s", lead, words);
    free(words);
}

static void attach_replay(case_notes *self) {
    replay recorded;
    if (level_record(self->level, START_COLD, &self->route, &recorded, self->result))
        self->result->at = self->seen.at;
    replay_free(&recorded);
}

static void report_fault(case_notes *self, unsigned tries) {
    shrink(self->level, &self->route, still_differs, self, tries, self->result);
    bool twice = self->varied.prelude_count && prelude_still_matters(self, &self->route);
    if (twice) {
        inputs_copy(&self->prelude, &self->route);
    } else if (self->varied.prelude_count) {
        shrink(self->level, &self->prelude, prelude_still_matters, self, tries / 2, self->result);
    }
    if (self->fault == FAULT_RESTORE)
        self->culprit = leak_find(self->level, &self->varied, &self->route, self->result);
    char *cause = self->culprit ? string_format("%s changes during tick but lies outside the state",
                                                self->culprit)
                                : string_copy(faults[self->fault].cause);
    result_judge(self->result, OUTCOME_FAIL, faults[self->fault].kind,
                 "%s differs on tick %" PRIu64 ": %s", faults[self->fault].run, self->seen.tick,
                 cause);
    result_note(self->result, "there, %s", self->seen.words);
    if (twice) {
        result_note(self->result,
                    "that run had played the same inputs before, and been restored to its start");
    } else if (self->varied.prelude_count) {
        note_inputs(self, "before it was restored to its start, that run played", &self->prelude);
    }
    result_detail(self->result, "tick", json_integer((json_int_t)self->seen.tick));
    result_detail(self->result, "cause", json_of_text(cause));
    attach_replay(self);
    free(cause);
}

static bool confirm_keys(case_notes *self, key_findings *trial) {
    return key_findings_confirm(self->level, trial, &self->seen, &self->culprit, self->result);
}

static bool future_still_tells(void *context, inputs *future) {
    case_notes *self = context;
    key_findings trial = *self->keys;
    trial.future = *future;
    bool tells = confirm_keys(self, &trial);
    *future = trial.future;
    return tells;
}

/* The two ways take turns in the first cell. */
static bool way_still_tells(void *context, inputs *way) {
    case_notes *self = context;
    key_findings trial = {.ways = {*way, self->keys->ways[1]}};
    inputs_copy(&trial.future, &self->keys->future);
    bool tells = confirm_keys(self, &trial);
    LIST_FREE(&trial.future);
    return tells;
}

static void report_key(case_notes *self, unsigned tries) {
    key_findings *keys = self->keys;
    shrink(self->level, &keys->future, future_still_tells, self, tries / 4, self->result);
    for (int turn = 0; turn < 2; turn++) {
        shrink(self->level, &keys->ways[0], way_still_tells, self, tries / 2, self->result);
        inputs first = keys->ways[0];
        keys->ways[0] = keys->ways[1];
        keys->ways[1] = first;
    }
    confirm_keys(self, keys);
    char *cause = *self->culprit ? string_format("the key leaves out %s", self->culprit)
                                 : string_copy("the key leaves out something that matters");
    inputs_copy(&self->route, &keys->ways[1]);
    uint64_t meeting = inputs_ticks(&self->route);
    inputs_add_slice(&self->route, &keys->future, 0, UINT64_MAX);
    result_judge(self->result, OUTCOME_FAIL, "key",
                 "two states have the same key on tick %" PRIu64 " and differ on tick %" PRIu64
                 ": %s",
                 meeting, meeting + self->seen.tick, cause);
    result_note(self->result, "there, %s", self->seen.words);
    note_inputs(self, "the replay shows one; the other comes of", &keys->ways[0]);
    result_detail(self->result, "tick", json_of_number((double)(meeting + self->seen.tick)));
    result_detail(self->result, "cause", json_of_text(cause));
    attach_replay(self);
    free(cause);
}

static void report_parting(const tour *taken, struct result *result) {
    text names = {0};
    for (size_t i = 0; i < taken->outside.count && i < MOST_NAMES; i++)
        text_printf(&names, "%s%s", i ? ", " : "; outside the state, there are changes in ",
                    taken->outside.items[i]);
    result_judge(
        result, OUTCOME_UNKNOWN, "unconfirmed",
        "two explorations parted, but no one change makes that route differ in a fresh process%s",
        names.count ? names.items : "");
    LIST_FREE(&names);
}

static void report_health(const level_context *level, const tour *taken, struct result *result) {
    result_judge(result, OUTCOME_PASS, "deterministic", "the same on each of %s ticks in %s places",
                 number_brief(taken->ticks).digits, number_brief(taken->cells).digits);
    if (level->game->traits.has_key)
        result_judge(result, result->outcome, result->kind, "%s, and from %s pairs with equal keys",
                     result->message, number_brief(taken->keys.tested).digits);
    result_approximate(result, "coverage: the known route, and random play from where it leads");
    if (taken->not_held)
        result_approximate(result, "globals and clocks were tested on two routes only: %s",
                           taken->not_held);
    if (!level->game->traits.can_vary)
        result_approximate(
            result,
            "this foothold has AddressSanitizer, so the heap and the clocks were not varied");
}

/* False if another round is worth taking. Two runs can agree by luck, so a parting may not show
 * again. And whether a tour trips over memory outside the state depends on what it finds first. */
static bool examine_round(level_context *level, uint64_t round, unsigned tries,
                          struct result *result) {
    uint64_t ticks =
        level_effort(level) / TOUR_DIVISOR + TICKS_FOR_EACH_OF_ROUTE * inputs_ticks(&level->route);
    tour taken;
    case_notes self = {.level = level, .result = result, .keys = &taken.keys};
    bool settled = true;
    if (!tour_take(level, ticks, round, &taken, result)) {
        /* The game crashed, and that is the finding. */
    } else if ((taken.parted && isolate(&self, &taken)) || fails_to_restore(&self, &level->route) ||
               fails_to_restore(&self, &taken.deepest)) {
        rule_out_chance(&self);
        report_fault(&self, tries);
    } else if (taken.keys.broken && confirm_keys(&self, &taken.keys)) {
        report_key(&self, tries);
    } else if (taken.parted) {
        report_parting(&taken, result);
        settled = false;
    } else if (!*result->kind) {
        settled = !taken.outside.count || round + 1 == MOST_ROUNDS;
        if (settled) report_health(level, &taken, result);
    } else {
        settled = false;
    }
    LIST_FREE(&self.route);
    LIST_FREE(&self.prelude);
    free(self.seen.words);
    free(self.culprit);
    tour_free(&taken);
    return settled;
}

static void examine(level_context *level, unsigned tries, struct result *result) {
    for (uint64_t round = 0; round < 2 * MOST_ROUNDS; round++)
        if (examine_round(level, round, tries, result)) return;
}

static void remember(level_context *level, const struct result *found) {
    level->examined = true;
    if (found->outcome == OUTCOME_PASS) warm_vouch(&level->launch);
    free(level->distrust);
    level->distrust = found->outcome == OUTCOME_PASS ? NULL : string_copy(found->message);
}

bool doctor_vouches(level_context *level, struct result *result) {
    if (!level->examined) {
        results own = {0};
        struct result *found = results_add(&own, result->check, result->level);
        const char *stopped_in = level->stopped_in;
        examine(level, 0, found);
        level->stopped_in = stopped_in;
        result->ticks += found->ticks;
        remember(level, found);
        results_free(&own);
    }
    if (level->distrust)
        result_judge(result, OUTCOME_UNKNOWN, "nondeterministic",
                     "not settled, because the game fails doctor: %s", level->distrust);
    return !level->distrust;
}

static void run(level_context *level, results *out) {
    struct result *result = results_add(out, "doctor", level->name);
    level_recall_route(level);
    examine(level, level_shrink_tries(level), result);
    remember(level, result);
}

const check doctor_check = {.name = "doctor", .run = run};
