#include "project/setting.h"

#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/text.h"
#include "project/source.h"

void settings_put(settings *list, const char *name, double value) {
    const setting *earlier = settings_find(list, name);
    if (earlier) {
        list->items[earlier - list->items].value = value;
    } else {
        LIST_PUSH(list, (setting){string_copy(name), value});
    }
}

const setting *settings_find(const settings *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0) return &list->items[i];
    return NULL;
}

bool setting_parse_value(const char *typed, double *value, struct error *error) {
    bool yes = strcasecmp(typed, "true") == 0;
    if (!yes && strcasecmp(typed, "false") != 0) return number_parse(typed, value, error);
    *value = yes;
    return true;
}

bool settings_parse(settings *list, const char *assignment, struct error *error) {
    char *copy = string_copy(assignment), *equals = strrchr(copy, '=');
    if (equals) *equals = '\0';
    const char *name = source_trim(copy);
    double value = 0;
    bool ok = (equals && *name) || FAIL(error, "expected NAME=VALUE, but found \"%s\"", assignment);
    if (ok && !setting_parse_value(source_trim(equals + 1), &value, error))
        ok = FAIL(error, "%s: %s", name, error->message);
    if (ok) settings_put(list, name, value);
    free(copy);
    return ok;
}

void settings_free(settings *list) {
    for (size_t i = 0; i < list->count; i++) free(list->items[i].name);
    LIST_FREE(list);
}
