#include "study/blame.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/subsets.h"
#include "result/json.h"
#include "run/budget.h"
#include "run/progress.h"
#include "study/variant.h"

enum {
    MOST_CHANGES = 64, /* the bits of a change_set */
    MOST_SETS = 64,    /* tried one by one; past that, changes are ruled out instead */

    /* A quick search has a share of the budget, but no more than a share of the failure's ticks. */
    QUICK_DIVISOR = 100,
    QUICK_FAILURE_DIVISOR = 4,
    LEAST_QUICK_TICKS = 5000,

    /* At the declared costs, replays and searches may each take so many seconds, or else so many
     * times what the failure took. */
    LEAST_SECONDS = 10,
    MOST_FAILURES = 2,
    STARTS_A_CHECK = 3
};

/* Bit i stands for the blamer's changed.items[i]. */
typedef uint64_t change_set;

typedef struct blamer {
    job *failed;
    struct result *result;
    check_set checks;    /* the one that failed, and reach if that passed before it */
    settings changed;    /* with the values that were saved, or else the game's own */
    string_list untried; /* parameters whose earlier value is unknown, or cannot be put back */
    outcome undone;      /* of the checks, with all of `changed` put back */

    uint64_t failure_ticks;
    double for_replays, for_searches; /* nanoseconds that are left, at the declared costs */
    bool cut_short;                   /* a change may have been blamed for want of those */
} blamer;

static double cost_of(const blamer *self, unsigned starts, uint64_t ticks) {
    const target_costs *costs = &self->failed->session->game.traits.costs;
    return starts * costs->start + (double)ticks * costs->tick;
}

/* For settings_free. */
static settings values_of(const blamer *self, change_set reverted) {
    settings values = {0};
    for (size_t i = 0; i < self->changed.count; i++)
        if (reverted >> i & 1)
            settings_put(&values, self->changed.items[i].name, self->changed.items[i].value);
    return values;
}

/* Whether the saved route wins with these changes undone, which is all that reach asks. */
static bool replays_without(blamer *self, change_set reverted) {
    if (self->checks != CHECK_SET(CHECK_REACH) || self->for_replays <= 0) return false;
    settings values = values_of(self, reverted);
    uint64_t ticks = 0;
    bool won = variant_replays(self->failed, &values, &ticks);
    self->result->ticks += ticks;
    self->for_replays -= cost_of(self, 1, ticks);
    settings_free(&values);
    return won;
}

static unsigned quick_divisor(const blamer *self) {
    uint64_t ticks = self->failure_ticks / QUICK_FAILURE_DIVISOR + LEAST_QUICK_TICKS;
    uint64_t divisor = session_budget(self->failed->session) / ticks;
    return (unsigned)fmin(fmax((double)divisor, QUICK_DIVISOR), UINT32_MAX);
}

/* Where reach's verdict is among a level's results: after the crashes that its search met. 0 if
 * reach did not run. */
static size_t find_verdict(const results *list) {
    size_t at = 0;
    while (at + 1 < list->count && strcmp(list->items[at + 1]->check, reach_check.name) == 0) at++;
    return at;
}

/* Runs the checks with these changes undone. Only a thorough failure can be relied on. */
static outcome try_without(blamer *self, change_set reverted, bool thorough) {
    settings values = values_of(self, reverted);
    bool quick = !thorough && self->checks == CHECK_SET(CHECK_REACH);
    results again = {0};
    uint64_t ticks = variant_check(self->failed, &values, self->failed->level, self->checks,
                                   quick ? quick_divisor(self) : 1, &again);
    self->result->ticks += ticks;
    self->for_searches -= cost_of(self, STARTS_A_CHECK, ticks);
    /* Those crashes are faults of their own, which a fix for another need not cure. */
    size_t first = strcmp(self->result->kind, "crash") == 0 ? 0 : find_verdict(&again);
    const struct result *worst =
        results_worst(&(results){.items = again.items + first, .count = again.count - first});
    outcome got = !worst                                                ? OUTCOME_PASS
                  : result_is(worst, self->result->check, OUTCOME_FAIL) ? OUTCOME_FAIL
                                                                        : OUTCOME_UNKNOWN;
    results_free(&again);
    settings_free(&values);
    return got;
}

static bool passes_without(blamer *self, change_set reverted, bool thorough) {
    self->cut_short |= thorough && self->for_searches <= 0;
    return self->for_searches > 0 && try_without(self, reverted, thorough) == OUTCOME_PASS;
}

/* With every change undone, and the seed that the route was saved with. */
static outcome try_saved_seed(blamer *self) {
    const struct session *today = self->failed->session;
    struct session then = *today;
    then.project.seed = self->failed->level->saved->seed;
    self->failed->session = &then;
    outcome got = try_without(self, UINT64_MAX, true);
    self->failed->session = today;
    return got;
}

typedef LIST(change_set) change_sets;

/* Drops from the first fix each change that a replay, or else a thorough search, does without. */
static void rule_out(blamer *self, change_sets *fixes, bool by_search) {
    for (change_set left = fixes->count ? fixes->items[0] : 0; left; left &= left - 1) {
        change_set without = fixes->items[0] & ~(left & -left);
        if (!without ||
            !(by_search ? passes_without(self, without, true) : replays_without(self, without)))
            continue;
        fixes->items[0] = without;
        fixes->count = 1;
    }
}

/* Every smallest set that fixes it, of those that there is time to try. */
static change_sets find_fixes(blamer *self) {
    self->failure_ticks = self->result->ticks;
    self->for_replays = self->for_searches = fmax(
        LEAST_SECONDS * 1e9, MOST_FAILURES * cost_of(self, STARTS_A_CHECK, self->failure_ticks));
    change_set all = UINT64_MAX >> (MOST_CHANGES - self->changed.count), replayed = 0;
    change_sets found = {0};
    for (size_t i = 0; self->changed.count > 1 && i < self->changed.count; i++)
        if (replays_without(self, (change_set)1 << i)) replayed |= (change_set)1 << i;

    /* Once a replay has found a fix, a search for another is made only where that costs little. */
    bool settled = replayed && budget_starts_are_slow(&self->failed->session->game.traits.costs);
    size_t tried = 0;
    for (size_t size = 1; size < self->changed.count && !found.count; size++)
        for (change_set set = ((change_set)1 << size) - 1; set && set <= all && tried++ < MOST_SETS;
             set = next_of_size(set))
            if (set & replayed || (!settled && passes_without(self, set, false)))
                LIST_PUSH(&found, set);
    self->undone = found.count ? OUTCOME_PASS : try_without(self, all, true);
    if (!found.count && self->undone == OUTCOME_PASS) LIST_PUSH(&found, all);
    rule_out(self, &found, false);
    rule_out(self, &found, true);
    return found;
}

/* NAME@PLACE is what one place has of a value that differs from place to place. A route that lists
 * NAME alone is from when they all had the same. */
static const setting *find_saved(const blamer *self, const char *name) {
    const settings *saved = &self->failed->level->saved->params;
    const setting *found = settings_find(saved, name);
    if (found) return found;
    char *everywhere = string_format("%.*s", (int)strcspn(name, "@"), name);
    found = settings_find(saved, everywhere);
    free(everywhere);
    return found;
}

static bool is_newer(const blamer *self, const char *name) {
    return !find_saved(self, name);
}

static char *describe(const blamer *self, change_set set, bool with_values) {
    string_list names = {0};
    for (size_t i = 0; i < self->changed.count; i++) {
        const setting *then = &self->changed.items[i];
        double now = settings_find(&self->failed->session->settings, then->name)->value;
        if (!(set >> i & 1)) continue;
        const char *was =
            is_newer(self, then->name) ? "newer than the saved route, by default" : "was";
        LIST_PUSH(&names, with_values ? string_format("%s (%s, %s %s)", then->name,
                                                      number_exact(now).digits, was,
                                                      number_exact(then->value).digits)
                                      : string_copy(then->name));
    }
    return names_join(&names);
}

/* Fills in the "params" and "saved" of `detail`. */
static void report_fixes(const blamer *self, const change_sets *fixes, json_t *detail) {
    change_set blamed = 0;
    for (size_t i = 0; i < fixes->count; i++) blamed |= fixes->items[i];
    for (size_t i = 0; i < self->changed.count; i++) {
        if (!(blamed >> i & 1)) continue;
        const setting *then = &self->changed.items[i];
        json_t *name = json_of_text(then->name);
        if (!is_newer(self, then->name))
            json_object_set_new(json_object_get(detail, "saved"), json_string_value(name),
                                json_of_number(then->value));
        json_array_append_new(json_object_get(detail, "params"), name);
    }
    char *all = describe(self, blamed, true), *first = describe(self, fixes->items[0], false);
    if (fixes->count > 1) {
        json_object_set_new(detail, "enough", json_of_text(first));
        result_note(self->result, BLAME_WORDS "%s broke it together; putting back %s is enough",
                    all, first);
    } else {
        result_note(self->result, BLAME_WORDS "%s broke it; with %s put back, it passes", all,
                    blamed & (blamed - 1) ? "all of those" : "that");
    }
    if (self->cut_short && fixes->items[0] & (fixes->items[0] - 1))
        result_approximate(self->result, BLAME_WORDS "there was no time to rule out each of those");
    free(first);
    free(all);
}

/* A route says nothing of the code that it won in, so an edited level does not clear the code. */
static void report_code_or_level(const blamer *self, json_t *detail) {
    const level_entry *level = self->failed->level;
    uint64_t then = level->saved->level_hash,
             now = replay_level_hash(&self->failed->session->project, level->name);
    if (then && now) json_object_set_new(detail, "level_changed", json_boolean(then != now));
    result_note(self->result, BLAME_WORDS "%s, %s",
                self->changed.count ? "it fails with the saved route's parameter values too"
                                    : "no parameter differs from the saved route's",
                !then || !now ? "so the code or the level changed"
                : then != now
                    ? "and the level's file has been edited since"
                    : "and the level's file is the same, so the code or other data changed");
}

/* No set of parameters fixes it. The code is blamed only once all else is ruled out. Returns
 * whether there was anything to say. */
static bool report_no_fix(blamer *self, json_t *detail) {
    uint64_t seed = self->failed->session->project.seed, saved = self->failed->level->saved->seed;
    outcome undone =
        seed != saved && self->undone == OUTCOME_FAIL ? try_saved_seed(self) : self->undone;
    if (undone == OUTCOME_PASS) {
        result_note(self->result,
                    BLAME_WORDS "the seed (%" PRIu64 ", was %" PRIu64
                                "); with the saved route's seed and parameter values, it passes",
                    seed, saved);
        json_object_set_new(detail, "seed", json_true());
        json_object_set_new(detail, "saved_seed", json_of_seed(saved));
        return true;
    }
    if (undone == OUTCOME_UNKNOWN) {
        result_note(self->result,
                    BLAME_WORDS
                    "not settled; with the saved route's values, %s neither passes nor fails",
                    self->result->check);
    } else if (!self->untried.count) {
        /* A saved route shows that reach once passed. It says nothing of the other checks. */
        if (self->checks != CHECK_SET(CHECK_REACH)) return false;
        report_code_or_level(self, detail);
        return true;
    }
    json_object_set_new(detail, "unsettled", json_true());
    if (!self->untried.count) return true;
    json_object_set_new(detail, "untried", json_of_texts(&self->untried));
    string_list names = {0};
    for (size_t i = 0; i < self->untried.count; i++) {
        const char *name = self->untried.items[i];
        LIST_PUSH(&names,
                  string_format("%s (%s)", name,
                                is_newer(self, name) ? "newer than the saved route"
                                                     : "its saved value could not be tried"));
    }
    char *suspects = names_join(&names);
    result_note(self->result,
                BLAME_WORDS "not settled; the cause may be %s, or else the code or the level",
                suspects);
    free(suspects);
    return true;
}

static void find_changes(blamer *self) {
    const struct session *today = self->failed->session;
    for (size_t i = 0; i < today->settings.count; i++) {
        const setting *now = &today->settings.items[i], *then = find_saved(self, now->name);
        /* The best guess for a newer parameter is the game's own value, but it clears nothing. */
        bool untried = !then;
        if (!then) then = settings_find(&today->game.defaults, now->name);
        if (now->value != then->value && !(isnan(now->value) && isnan(then->value))) {
            if (self->changed.count < MOST_CHANGES &&
                variant_allows(today, now->name, then->value)) {
                settings_put(&self->changed, now->name, then->value);
            } else {
                untried = true;
            }
        }
        if (untried) string_list_add(&self->untried, now->name);
    }
}

static void blame(job *failed, struct result *result) {
    blamer self = {.failed = failed, .result = result, .undone = OUTCOME_FAIL};
    struct error ignored;
    if (!check_set_parse(result->check, &self.checks, &ignored)) return;
    if (self.checks == CHECK_SET(CHECK_HUNT)) return; /* each variant would take a whole hunt */
    /* Values with which the level cannot be finished fix nothing, though they may hide a fault. */
    if (result_is(failed->results.items[find_verdict(&failed->results)], reach_check.name,
                  OUTCOME_PASS))
        self.checks |= CHECK_SET(CHECK_REACH);
    find_changes(&self);
    change_sets fixes = self.changed.count ? find_fixes(&self) : (change_sets){0};
    json_t *detail = json_pack("{s[] s{}}", "params", "saved");
    if (fixes.count) report_fixes(&self, &fixes, detail);
    if (fixes.count || report_no_fix(&self, detail))
        result_detail(result, "blame", json_incref(detail));
    json_decref(detail);
    LIST_FREE(&fixes);
    string_list_free(&self.untried);
    settings_free(&self.changed);
}

/* A try that was cut short clears nothing and accuses nothing. */
static void blame_in_time(job *failed, struct result *result) {
    size_t notes = result->notes.count;
    unsigned cuts = own_progress->cuts;
    uint64_t vouched = failed->warm ? failed->warm->vouched : 0;
    blame(failed, result);
    if (failed->warm) failed->warm->vouched = vouched; /* for the level's later checks */
    if (own_progress->cuts == cuts) return;
    while (result->notes.count > notes) free(result->notes.items[--result->notes.count]);
    result_note(result, BLAME_WORDS "not settled before the run ended");
    result_detail(result, "blame", json_pack("{s[] s{} sb}", "params", "saved", "unsettled", true));
}

void blame_review(job *wanted, size_t first) {
    bool repeated = false;
    for (size_t i = first; wanted->level->saved && i < wanted->results.count; i++) {
        struct result *result = wanted->results.items[i];
        if (result->outcome != OUTCOME_FAIL || (repeated && i != find_verdict(&wanted->results)))
            continue;
        blame_in_time(wanted, result);
        repeated = true;
    }
}
