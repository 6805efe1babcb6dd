#include "study/factor.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"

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
