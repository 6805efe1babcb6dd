#include "study/mutate.h"

#include <math.h>

#include "result/json.h"
#include "study/variant.h"

static bool add_named(const struct session *session, const mutant *declared, check_set checks,
                      mutations *out, struct error *error) {
    LIST_PUSH(out, (mutation){.name = string_copy(declared->name), .named = true});
    mutation *added = &LIST_LAST(out);
    for (size_t i = 0; i < declared->changes.count; i++)
        settings_put(&added->changes, declared->changes.items[i].name,
                     declared->changes.items[i].value);
    if (!added->changes.count)
        return FAIL(error, "%s: mutant %s changes nothing; add \"set = NAME=VALUE\"",
                    declared->from, added->name);
    bool ok = variant_accepts(session, &added->changes, error) ||
              FAIL(error, "%s: %s", declared->changes_from, error->message);
    for (size_t i = 0; ok && i < declared->caught_by.count; i++)
        ok = check_set_parse(declared->caught_by.items[i], &added->checks, error) ||
             FAIL(error, "%s: %s", declared->caught_by_from, error->message);
    if (!added->checks) added->checks = checks;
    return ok;
}

/* Half and double, or the nearest thing that the variable has to those. */
static double mutated(double value, fh_param_type type, bool larger) {
    if (type == FH_PARAM_BOOL) return !value;
    if (value == 0) return larger ? 1 : -1;
    return larger ? value * 2 : type == FH_PARAM_INT ? trunc(value / 2) : value / 2;
}

static void add_automatic(const struct session *session, const setting *param, check_set checks,
                          mutations *out) {
    fh_param_type type = variant_param_type(session, param->name);
    for (int larger = 0; larger < (type == FH_PARAM_BOOL ? 1 : 2); larger++) {
        double value = mutated(param->value, type, larger);
        if (!isfinite(value) || !variant_allows(session, param->name, value)) continue;
        LIST_PUSH(
            out, (mutation){.name = string_format("%s=%s", param->name, number_exact(value).digits),
                            .checks = checks});
        settings_put(&LIST_LAST(out).changes, param->name, value);
    }
}

bool mutations_make(const struct session *session, check_set checks, bool automatic, mutations *out,
                    struct error *error) {
    *out = (mutations){0};
    for (size_t i = 0; i < session->project.mutants.count; i++)
        if (!add_named(session, &session->project.mutants.items[i], checks, out, error))
            return false;
    for (size_t i = 0; automatic && i < session->settings.count; i++)
        add_automatic(session, &session->settings.items[i], checks, out);
    return true;
}

/* Runs one check on every level before the next, and stops at the first failure, which then lies in
 * `seen` as its worst. */
static void run_checks(job *wanted, const mutation *one, check_set checks, results *seen,
                       uint64_t *ticks) {
    const struct session *session = wanted->session;
    for (; checks; checks &= checks - 1) {
        for (size_t i = 0; i < session->levels.count; i++) {
            *ticks += variant_check(wanted, &one->changes, &session->levels.items[i],
                                    checks & -checks, 1, seen);
            const struct result *worst = results_worst(seen);
            if (worst && result_is_final(worst)) return;
        }
    }
}

static void judge(const mutation *one, check_set ran, const struct result *worst,
                  struct result *result) {
    if (!worst) {
        string_list names = {0};
        for (size_t i = 0; i < CHECK_COUNT; i++)
            if (ran >> i & 1) string_list_add(&names, all_checks[i]->name);
        char *checks = names_join(&names);
        result_judge(result, one->named ? OUTCOME_FAIL : OUTCOME_PASS, "survived", "%s survived %s",
                     one->name, checks);
        free(checks);
        return;
    }
    outcome undecided = one->named ? OUTCOME_UNKNOWN : OUTCOME_SKIPPED;
    if (worst->outcome == OUTCOME_FAIL) {
        result_judge(result, OUTCOME_PASS, "caught", "%s is caught by %s", one->name, worst->check);
        result_detail(result, "caught_by", json_string(worst->check));
    } else if (result_is_final(worst)) {
        result_judge(result, undecided, "unstartable", "%s could not be tried", one->name);
    } else {
        result_judge(result, undecided, "unsettled", "%s was not caught, but %s %s", one->name,
                     worst->check,
                     worst->outcome == OUTCOME_SKIPPED ? "was skipped" : "did not settle");
    }
    result_cite(result, worst);
}

static void work(job *wanted) {
    const mutation *one = wanted->context;
    struct result *result = results_add(&wanted->results, wanted->study, NULL);
    results seen = {0};
    check_set checks = check_set_applicable(one->checks, wanted->session, &seen);
    /* A check that cannot apply to this game matters only when no other is left. */
    if (checks) results_free(&seen);
    run_checks(wanted, one, checks, &seen, &result->ticks);
    judge(one, checks, results_worst(&seen), result);
    result_detail(result, "mutant", json_of_text(one->name));
    result_detail(result, "named", json_boolean(one->named));
    result_detail(result, "variant", json_of_settings(&one->changes));
    results_free(&seen);
}

void mutations_add_jobs(const mutations *list, const struct session *session, job_list *jobs) {
    for (size_t i = 0; i < list->count; i++) {
        const mutation *one = &list->items[i];
        jobs_push(jobs, (job){.session = session,
                              .label = one->name,
                              .checks = one->checks,
                              .study = "mutate",
                              .work = work,
                              .context = one});
    }
}

void mutations_free(mutations *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        settings_free(&list->items[i].changes);
    }
    LIST_FREE(list);
}
