#include "project/mutants.h"

#include "project/project.h"

static bool read_change(const config_value *value, struct error *error) {
    mutant *declared = value->record;
    if (!declared->changes_from) declared->changes_from = string_copy(value->from);
    return settings_parse(&declared->changes, value->typed, error);
}

static bool read_catcher(const config_value *value, struct error *error) {
    (void)error;
    mutant *declared = value->record;
    if (!declared->caught_by_from) declared->caught_by_from = string_copy(value->from);
    string_list_add(&declared->caught_by, value->typed);
    return true;
}

static void *open_mutant(void *root, const char *name, const char *from, struct error *error) {
    (void)error;
    mutant_list *list = &((struct project *)root)->mutants;
    LIST_PUSH(list, (mutant){.name = string_copy(name), .from = string_copy(from)});
    return &LIST_LAST(list);
}

static const config_key keys[] = {
    {.name = "set", .read = read_change, .list = true},
    {.name = "caught_by", .read = read_catcher, .list = true},
};

const config_section mutant_section = {"mutant", keys, COUNT_OF(keys), CONFIG_NAMED, open_mutant};

void mutants_free(mutant_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        mutant *each = &list->items[i];
        free(each->name);
        free(each->from);
        settings_free(&each->changes);
        free(each->changes_from);
        string_list_free(&each->caught_by);
        free(each->caught_by_from);
    }
    LIST_FREE(list);
}
