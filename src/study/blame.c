#include "study/blame.h"

#include <math.h>
#include <string.h>

#include "base/subsets.h"
#include "result/json.h"
#include "study/variant.h"

enum {
    MOST_CHANGES = 64,  /* the bits of a change_set */
    MOST_SETS = 64,     /* tried one by one; past that, changes are ruled out instead */
    QUICK_DIVISOR = 100 /* of the budget, for each of those, which together take less than one */
};

/* Bit i stands for the blamer's changed.items[i]. */
typedef uint64_t change_set;

typedef struct blamer {
    const job *failed;
    struct result *result;
    check_set check;
    settings changed; /* with the values that were saved */
} blamer;

/* Whether the check passes with these changes undone. Only a thorough no can be relied on. */
static bool passes_without(const blamer *self, change_set reverted, bool thorough) {
    settings values = {0};
    for (size_t i = 0; i < self->changed.count; i++)
        if (reverted >> i & 1)
            settings_put(&values, self->changed.items[i].name, self->changed.items[i].value);
    bool quick = !thorough && self->check == CHECK_SET(CHECK_REACH);
    results again = {0};
    self->result->ticks += variant_check(self->failed, &values, self->failed->level, self->check,
                                         quick ? QUICK_DIVISOR : 1, &again);
    bool passed = !results_worst(&again);
    results_free(&again);
    settings_free(&values);
    return passed;
}

typedef LIST(change_set) change_sets;

/* Every smallest set that fixes it, of those that there is time to try. */
static change_sets find_fixes(const blamer *self) {
    change_set all = UINT64_MAX >> (MOST_CHANGES - self->changed.count);
    change_sets found = {0};
    size_t tried = 0;
    for (size_t size = 1; size < self->changed.count && !found.count; size++)
        for (change_set set = ((change_set)1 << size) - 1; set && set <= all && tried++ < MOST_SETS;
             set = next_of_size(set))
            if (passes_without(self, set, false)) LIST_PUSH(&found, set);
    if (!found.count && passes_without(self, all, true)) LIST_PUSH(&found, all);

    /* A thorough search may show that the first set has changes that are not needed. */
    for (change_set left = found.count ? found.items[0] : 0; left; left &= left - 1) {
        change_set without = found.items[0] & ~(left & -left);
        if (!without || !passes_without(self, without, true)) continue;
        found.items[0] = without;
        found.count = 1;
    }
    return found;
}

static char *describe(const blamer *self, change_set set, bool with_values) {
    string_list names = {0};
    for (size_t i = 0; i < self->changed.count; i++) {
        const setting *then = &self->changed.items[i];
        double now = settings_find(&self->failed->session->settings, then->name)->value;
        if (!(set >> i & 1)) continue;
        LIST_PUSH(&names, with_values ? string_format("%s (%s, was %s)", then->name,
                                                      number_exact(now).digits,
                                                      number_exact(then->value).digits)
                                      : string_copy(then->name));
    }
    return names_join(&names);
}

static void report_fixes(const blamer *self, const change_sets *fixes) {
    change_set blamed = 0;
    for (size_t i = 0; i < fixes->count; i++) blamed |= fixes->items[i];
    json_t *names = json_array(), *saved = json_object();
    for (size_t i = 0; i < self->changed.count; i++) {
        if (!(blamed >> i & 1)) continue;
        json_t *name = json_of_text(self->changed.items[i].name);
        json_object_set_new(saved, json_string_value(name),
                            json_of_number(self->changed.items[i].value));
        json_array_append_new(names, name);
    }
    result_detail(self->result, "blame", json_pack("{so so}", "params", names, "saved", saved));
    char *all = describe(self, blamed, true),
         *first = fixes->count ? describe(self, fixes->items[0], false) : NULL;
    if (!fixes->count) {
        result_note(self->result, "blame: %s, so the code or the level changed",
                    self->changed.count ? "it fails with the saved route's parameter values too"
                                        : "no parameter differs from the saved route's");
    } else if (fixes->count > 1) {
        result_note(self->result, "blame: %s broke it together; putting back %s is enough", all,
                    first);
    } else {
        result_note(self->result, "blame: %s broke it; with %s put back, it passes", all,
                    blamed & (blamed - 1) ? "all of those" : "that");
    }
    free(first);
    free(all);
}

static void blame(const job *failed, struct result *result) {
    blamer self = {.failed = failed, .result = result};
    struct error ignored;
    if (!check_set_parse(result->check, &self.check, &ignored)) return;
    const settings *saved = &failed->level->saved->params, *today = &failed->session->settings;
    for (size_t i = 0; i < saved->count && self.changed.count < MOST_CHANGES; i++) {
        const setting *then = &saved->items[i], *now = settings_find(today, then->name);
        if (now && now->value != then->value && !(isnan(now->value) && isnan(then->value)) &&
            variant_allows(failed->session, then->name, then->value))
            settings_put(&self.changed, then->name, then->value);
    }
    change_sets fixes = self.changed.count ? find_fixes(&self) : (change_sets){0};
    /* A saved route shows that reach once passed. It says nothing of the other checks. */
    if (fixes.count || self.check == CHECK_SET(CHECK_REACH)) report_fixes(&self, &fixes);
    LIST_FREE(&fixes);
    settings_free(&self.changed);
}

void blame_work(job *wanted) {
    job_check_level(wanted);
    const char *last_check = "";
    for (size_t i = 0; wanted->level->saved && i < wanted->results.count; i++) {
        struct result *result = wanted->results.items[i];
        if (result->outcome != OUTCOME_FAIL || strcmp(result->check, last_check) == 0) continue;
        blame(wanted, result);
        last_check = result->check;
    }
}
