#include "study/sweep.h"

#include <inttypes.h>
#include <string.h>

#include "result/json.h"
#include "study/variant.h"

/* The factor that is not a parameter: its values are builds of the game. */
static bool is_build(const factor *varied) {
    return strcmp(varied->name, "module") == 0;
}

static bool is_default(const char *value) {
    return strcmp(value, FACTOR_DEFAULT) == 0;
}

static bool open_build(const session_options *options, const char *path, sweep *out,
                       struct error *error) {
    session_options chosen = *options;
    if (!is_default(path)) chosen.module = path;
    LIST_PUSH(&out->builds, (struct session){0});
    return session_open(&chosen, &LIST_LAST(&out->builds), error);
}

static bool open_builds(const session_options *options, const factors *varied, sweep *out,
                        struct error *error) {
    for (const factor *each = varied->items; each < varied->items + varied->count; each++) {
        if (settings_find(&options->changes, each->name))
            return FAIL(error, "%s is both set and varied", each->name);
        for (size_t i = 0; is_build(each) && i < each->values.count; i++)
            if (!open_build(options, each->values.items[i], out, error)) return false;
    }
    return out->builds.count || open_build(options, FACTOR_DEFAULT, out, error);
}

static bool put_value(const struct session *build, const char *name, const char *typed,
                      settings *changes, struct error *error) {
    const setting *own = settings_find(&build->game.defaults, name);
    double value = own ? own->value : 0;
    if (!is_default(typed) && !setting_parse_value(typed, &value, error))
        return FAIL(error, "--vary: %s: %s", name, error->message);
    settings_put(changes, name, value);
    return variant_accepts(build, changes, error);
}

/* Which of a factor's values a cell has. */
static size_t choice_in(const factors *varied, size_t which, size_t cell) {
    for (size_t later = which + 1; later < varied->count; later++)
        cell /= varied->items[later].values.count;
    return cell % varied->items[which].values.count;
}

static bool add_cell(const factors *varied, sweep *out, struct error *error) {
    size_t number = out->cells.count;
    const struct session *build = out->builds.items;
    for (size_t i = 0; i < varied->count; i++)
        if (is_build(&varied->items[i])) build += choice_in(varied, i, number);
    settings changes = {0};
    json_t *values = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < varied->count; i++) {
        const factor *each = &varied->items[i];
        const char *typed = each->values.items[choice_in(varied, i, number)];
        ok = is_build(each) || put_value(build, each->name, typed, &changes, error);
        char *key = string_as_utf8(each->name);
        if (ok)
            json_object_set_new(values, key,
                                is_build(each)
                                    ? json_of_text(typed)
                                    : json_of_number(settings_find(&changes, each->name)->value));
        free(key);
    }
    LIST_PUSH(&out->cells, (sweep_cell){variant_of(build, &changes), values});
    settings_free(&changes);
    return ok;
}

bool sweep_open(const session_options *options, const factors *varied, sweep *out,
                struct error *error) {
    *out = (sweep){0};
    if (!open_builds(options, varied, out, error)) return false;
    double cells = 1;
    for (size_t i = 0; i < varied->count; i++) cells *= (double)varied->items[i].values.count;
    if (cells * (double)out->builds.items[0].levels.count > SWEEP_MOST_JOBS)
        return FAIL(error, "%.3g cells of %zu levels is over the limit of %d in all", cells,
                    out->builds.items[0].levels.count, SWEEP_MOST_JOBS);
    while (out->cells.count < (size_t)cells)
        if (!add_cell(varied, out, error)) return false;
    return true;
}

static void work(job *wanted) {
    const sweep *plan = wanted->context;
    const sweep_cell *cell = (const sweep_cell *)wanted->session;
    job_check_level(wanted);
    char *build = string_format("%016" PRIx64, wanted->session->game.build);
    for (size_t i = 0; i < wanted->results.count; i++) {
        struct result *result = wanted->results.items[i];
        result_detail(result, "variant", json_incref(cell->values));
        result_detail(result, "cell", json_integer(cell - plan->cells.items));
        if (plan->builds.count > 1) result_detail(result, "build", json_string(build));
    }
    free(build);
}

void sweep_add_jobs(const sweep *plan, check_set checks, job_list *jobs) {
    size_t first = jobs->count;
    for (size_t i = 0; i < plan->cells.count; i++)
        jobs_add(jobs, &plan->cells.items[i].variant, checks);
    for (size_t i = first; i < jobs->count; i++) {
        jobs->items[i].work = work;
        jobs->items[i].context = plan;
    }
}

json_t *factors_to_json(const factors *varied) {
    json_t *list = json_array();
    for (size_t i = 0; i < varied->count; i++)
        json_array_append_new(list,
                              json_pack("{so so}", "name", json_of_text(varied->items[i].name),
                                        "values", json_of_texts(&varied->items[i].values)));
    return list;
}

void sweep_free(sweep *plan) {
    for (size_t i = 0; i < plan->cells.count; i++) {
        variant_free(&plan->cells.items[i].variant);
        json_decref(plan->cells.items[i].values);
    }
    for (size_t i = 0; i < plan->builds.count; i++) session_free(&plan->builds.items[i]);
    LIST_FREE(&plan->cells);
    LIST_FREE(&plan->builds);
}
