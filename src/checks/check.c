#include "checks/check.h"

#include <string.h>
#include <strings.h>

#include "base/suggest.h"

const check *const all_checks[] = {
    &reach_check, &doctor_check, &rules_check, &softlock_check, &displays_check, &bot_check,
};

const size_t check_count = COUNT_OF(all_checks);

check_set check_set_of(const check *one) {
    for (size_t i = 0; i < check_count; i++)
        if (all_checks[i] == one) return 1u << i;
    return 0;
}

check_set check_set_default(const setup *ready) {
    check_set set = 0;
    for (size_t i = 0; i < check_count; i++)
        if (!all_checks[i]->by_default || all_checks[i]->by_default(ready)) set |= 1u << i;
    return set;
}

static bool add_named(const char *name, check_set *set, error *why) {
    const char *names[COUNT_OF(all_checks)];
    for (size_t i = 0; i < COUNT_OF(all_checks); i++) {
        names[i] = all_checks[i]->name;
        if (strcasecmp(name, names[i]) != 0) continue;
        *set |= 1u << i;
        return true;
    }
    return suggest_unknown(why, "check", name, names, COUNT_OF(names));
}

bool check_set_parse(const char *typed, check_set *set, error *why) {
    char *words = string_copy(typed), *rest = NULL;
    const char *name = strtok_r(words, ", ", &rest);
    bool ok = name || FAIL(why, "names no check");
    for (; ok && name; name = strtok_r(NULL, ", ", &rest)) ok = add_named(name, set, why);
    free(words);
    return ok;
}

check_set check_set_applicable(check_set set, const setup *ready, results *skipped) {
    for (size_t i = 0; i < check_count; i++) {
        const check *one = all_checks[i];
        const char *obstacle = set >> i & 1 && one->obstacle ? one->obstacle(ready) : NULL;
        if (!obstacle) continue;
        result_judge(results_add(skipped, one->name, NULL), OUTCOME_SKIPPED, "inapplicable", "%s",
                     obstacle);
        set &= ~(1u << i);
    }
    return set;
}
