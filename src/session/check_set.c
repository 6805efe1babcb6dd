#include "session/check_set.h"

#include <string.h>
#include <strings.h>

#include "base/suggest.h"

const check *const all_checks[CHECK_COUNT] = {
    &reach_check,    &doctor_check, &rules_check,   &softlock_check,
    &displays_check, &bot_check,    &targets_check, &hunt_check,
};

check_set check_set_default(const struct session *session) {
    level_context game = session_context(session);
    check_set set = 0;
    for (size_t i = 0; i < CHECK_COUNT; i++)
        if (!all_checks[i]->by_default || all_checks[i]->by_default(&game)) set |= CHECK_SET(i);
    return set;
}

bool check_set_parse(const char *typed, check_set *set, struct error *error) {
    const char *names[CHECK_COUNT];
    for (size_t i = 0; i < CHECK_COUNT; i++) names[i] = all_checks[i]->name;
    char *words = string_copy(typed), *rest = NULL;
    const char *name = strtok_r(words, ", ", &rest);
    bool ok = name || FAIL(error, "names no check");
    for (; ok && name; name = strtok_r(NULL, ", ", &rest)) {
        size_t i = 0;
        while (i < CHECK_COUNT && strcasecmp(name, names[i]) != 0) i++;
        ok = i < CHECK_COUNT || suggest_unknown(error, "check", name, names, CHECK_COUNT);
        if (ok) *set |= CHECK_SET(i);
    }
    free(words);
    return ok;
}

check_set check_set_applicable(check_set set, const struct session *session, results *skipped) {
    level_context game = session_context(session);
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        const check *one = all_checks[i];
        const char *obstacle = set & CHECK_SET(i) && one->obstacle ? one->obstacle(&game) : NULL;
        if (!obstacle) continue;
        result_judge(results_add(skipped, one->name, NULL), OUTCOME_SKIPPED, "inapplicable", "%s",
                     obstacle);
        set &= ~CHECK_SET(i);
    }
    return set;
}
