#include "study/sweep.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "result/json.h"
#include "study/variant.h"

enum { FACTOR_MOST_VALUES = 1000 };

static char *trimmed(char *word) {
    word += strspn(word, " \t");
    for (size_t length = strlen(word); length && strchr(" \t", word[length - 1]);)
        word[--length] = '\0';
    return word;
}

static bool add_value(factor *varied, const char *value, struct error *error) {
    if (varied->values.count == FACTOR_MOST_VALUES)
        return FAIL(error, "%s has more than %d values", varied->name, FACTOR_MOST_VALUES);
    if (string_list_find(&varied->values, value) >= 0)
        return FAIL(error, "%s has the value %s twice", varied->name, value);
    string_list_add(&varied->values, value);
    return true;
}

/* Takes `range` apart. */
static bool add_range(factor *varied, char *range, struct error *error) {
    char *high = strstr(range, ".."), *step = strchr(high, ':');
    *high = '\0';
    if (step) *step++ = '\0';
    double from, to, by = 1;
    if (!number_parse(range, &from, error) || !number_parse(high + 2, &to, error) ||
        (step && !number_parse(step, &by, error)))
        return FAIL(error, "%s; a range is LOW..HIGH or LOW..HIGH:STEP", error->message);
    if (by == 0) return FAIL(error, "the step of a range cannot be 0");
    double steps = floor(fabs((to - from) / by) + 1e-9);
    for (int i = 0; i <= steps; i++) {
        char digits[32]; /* few enough that 0.1 and 0.2 make 0.3 */
        double value = from + i * copysign(by, to - from);
        snprintf(digits, sizeof digits, "%.12g", fabs(value) < fabs(by) * 1e-9 ? 0 : value);
        if (!add_value(varied, digits, error)) return false;
    }
    return true;
}

static bool add_item(factor *varied, char *item, struct error *error) {
    if (!*item) return FAIL(error, "%s has an empty value", varied->name);
    if (strcasecmp(item, FACTOR_DEFAULT) == 0) return add_value(varied, FACTOR_DEFAULT, error);
    bool numeric = !item[strspn(item, "0123456789.+-eE: ")];
    if (numeric && strstr(item, "..")) return add_range(varied, item, error);
    if (numeric && strchr(item, ':'))
        return FAIL(error, "\"%s\" is not a value; a range is LOW..HIGH or LOW..HIGH:STEP", item);
    return add_value(varied, item, error);
}

bool factors_parse(factors *list, const char *typed, struct error *error) {
    char *copy = string_copy(typed), *rest = copy, *name = trimmed(strsep(&rest, "="));
    bool ok = (rest && *name) || FAIL(error, "\"%s\" is not NAME=A,B,...", typed);
    for (size_t i = 0; ok && i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0) ok = FAIL(error, "%s is varied twice", name);
    if (ok) LIST_PUSH(list, (factor){.name = string_copy(name)});
    while (ok && rest) ok = add_item(&LIST_LAST(list), trimmed(strsep(&rest, ",")), error);
    free(copy);
    return ok;
}

void factors_free(factors *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].name);
        string_list_free(&list->items[i].values);
    }
    LIST_FREE(list);
}

/* The factor that is not a parameter: its values are builds of the game. */
static bool is_build(const factor *varied) {
    return strcmp(varied->name, "module") == 0;
}

static bool open_build(const session_options *options, const char *path, sweep *out,
                       struct error *error) {
    session_options chosen = *options;
    if (strcmp(path, FACTOR_DEFAULT) != 0) chosen.module = path;
    LIST_PUSH(&out->builds, (struct session){0});
    return session_open(&chosen, &LIST_LAST(&out->builds), error);
}

static bool put_value(const struct session *build, const char *name, const char *typed,
                      settings *changes, struct error *error) {
    const setting *own = settings_find(&build->game.defaults, name);
    double value = own ? own->value : 0;
    if (strcmp(typed, FACTOR_DEFAULT) != 0 && !setting_parse_value(typed, &value, error))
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
    for (size_t i = 0; i < varied->count; i++) {
        const factor *each = &varied->items[i];
        const char *typed = each->values.items[choice_in(varied, i, number)];
        ok = is_build(each) || put_value(build, each->name, typed, &changes, error);
        if (!ok) break;
        const setting *set = settings_find(&changes, each->name);
        char *key = string_as_utf8(each->name);
        json_object_set_new(values, key, set ? json_of_number(set->value) : json_of_text(typed));
        free(key);
    }
    LIST_PUSH(&out->cells,
              (sweep_cell){variant_of(build, &changes), number, out->builds.count > 1, values});
    settings_free(&changes);
    return ok;
}

bool sweep_open(const session_options *options, const factors *varied, sweep *out,
                struct error *error) {
    *out = (sweep){0};
    for (const factor *each = varied->items; each < varied->items + varied->count; each++) {
        if (settings_find(&options->changes, each->name))
            return FAIL(error, "%s is both set and varied", each->name);
        for (size_t i = 0; is_build(each) && i < each->values.count; i++)
            if (!open_build(options, each->values.items[i], out, error)) return false;
    }
    if (!out->builds.count && !open_build(options, FACTOR_DEFAULT, out, error)) return false;

    double cells = 1;
    for (size_t i = 0; i < varied->count; i++) cells *= (double)varied->items[i].values.count;
    if (cells * (double)out->builds.items[0].levels.count > SWEEP_MOST_JOBS)
        return FAIL(error, "%.3g cells of %zu levels%s is over the limit of %d in all", cells,
                    out->builds.items[0].levels.count,
                    out->builds.items[0].project.seeds.count ? " and seeds" : "", SWEEP_MOST_JOBS);
    while (out->cells.count < (size_t)cells)
        if (!add_cell(varied, out, error)) return false;
    return true;
}

static void name_cell(job *wanted, size_t first) {
    const sweep_cell *cell = wanted->context;
    char *build = string_format("%016" PRIx64, wanted->session->game.build);
    for (size_t i = first; i < wanted->results.count; i++) {
        struct result *result = wanted->results.items[i];
        result_detail(result, "variant", json_incref(cell->values));
        result_detail(result, "cell", json_integer((json_int_t)cell->number));
        if (cell->names_build) result_detail(result, "build", json_string(build));
    }
    free(build);
}

static void work(job *wanted) {
    /* A check that suits the first build may not suit this one. */
    wanted->checks = check_set_applicable(wanted->checks, wanted->session, &wanted->results);
    for (size_t i = 0; i < wanted->results.count; i++)
        wanted->results.items[i]->level = string_copy(wanted->level->name);
    job_name_seed(wanted, &wanted->results, 0);
    name_cell(wanted, 0);
    job_check_level(wanted);
}

void sweep_add_jobs(const sweep *plan, check_set checks, job_list *jobs) {
    for (const sweep_cell *cell = plan->cells.items; cell < plan->cells.items + plan->cells.count;
         cell++) {
        size_t first = jobs->count;
        jobs_add(jobs, &cell->variant, checks);
        char *values = json_to_text(cell->values, false);
        for (size_t i = first; i < jobs->count; i++) {
            jobs->items[i].work = work;
            jobs->items[i].review = name_cell;
            jobs->items[i].context = cell;
            jobs->items[i].identity = hash_string(values);
        }
        free(values);
    }
}

/* Says what FACTOR_DEFAULT stands for, unless the builds differ in that. */
static void add_default(const sweep *plan, const factor *varied, json_t *object) {
    if (is_build(varied) || string_list_find(&varied->values, FACTOR_DEFAULT) < 0) return;
    double own = settings_find(&plan->builds.items[0].game.defaults, varied->name)->value;
    for (size_t i = 1; i < plan->builds.count; i++)
        if (settings_find(&plan->builds.items[i].game.defaults, varied->name)->value != own) return;
    json_object_set_new(object, "default", json_of_number(own));
    json_object_set_new(object, "default_label",
                        json_sprintf(FACTOR_DEFAULT " (%s)", number_exact(own).digits));
}

json_t *factors_to_json(const sweep *plan, const factors *varied) {
    json_t *list = json_array();
    for (const factor *each = varied->items; each < varied->items + varied->count; each++) {
        json_t *object = json_pack("{so so}", "name", json_of_text(each->name), "values",
                                   json_of_texts(&each->values));
        add_default(plan, each, object);
        json_array_append_new(list, object);
    }
    return list;
}

void sweep_free(sweep *plan) {
    for (size_t i = 0; i < plan->cells.count; i++) {
        settings_free(&plan->cells.items[i].variant.settings);
        json_decref(plan->cells.items[i].values);
    }
    for (size_t i = 0; i < plan->builds.count; i++) session_free(&plan->builds.items[i]);
    LIST_FREE(&plan->cells);
    LIST_FREE(&plan->builds);
}
