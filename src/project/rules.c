#include "project/rules.h"

#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "project/project.h"
#include "project/source.h"

static bool is_none(const char *typed) {
    return strcasecmp(typed, "none") == 0;
}

static bool read_limit(const config_value *value, struct error *error) {
    stated_limit *limit = value->field;
    limit->stated = true;
    if (is_none(value->typed)) return true;
    config_value number = *value;
    number.field = &limit->value;
    return config_read_number(&number, error) &&
           (limit->value > 0 || FAIL(error, "must be more than 0; write \"none\" for no limit"));
}

static bool read_switch(const config_value *value, struct error *error) {
    stated_switch *option = value->field;
    option->stated = true;
    config_value plain = *value;
    plain.field = &option->value;
    return config_read_bool(&plain, error);
}

static bool read_button(const config_value *value, struct error *error) {
    (void)error;
    stated_buttons *list = value->field;
    string_list_add(&list->names, value->typed);
    string_list_add(&list->froms, value->from);
    return true;
}

#define FIELD(member) .name = #member, .offset = offsetof(rule_section, member)

static const config_key keys[] = {
    {FIELD(max_air_seconds), .read = read_limit, .most = 86400},
    {FIELD(max_air_distance), .read = read_limit, .most = 1e15},
    {FIELD(min_finish_seconds), .read = read_limit, .most = 86400},
    {FIELD(finish_without), .read = read_button, .list = true},
    {FIELD(needs), .read = read_button, .list = true},
    {FIELD(no_forced_deaths), .read = read_switch},
};

static void *open_rules(void *root, const char *level, const char *from, struct error *error) {
    (void)error;
    rulebook *book = &((struct project *)root)->rules;
    LIST_PUSH(book, (rule_section){.level = string_copy(level), .from = string_copy(from)});
    return &LIST_LAST(book);
}

const config_section rules_section = {"rules", keys, COUNT_OF(keys), CONFIG_MAY_BE_NAMED,
                                      open_rules};

static uint32_t mask_of(const stated_buttons *list, const string_list *buttons) {
    uint32_t mask = 0;
    struct error ignored;
    for (size_t i = 0; i < list->names.count; i++)
        source_add_button(buttons, list->names.items[i], &mask, &ignored);
    return mask;
}

/* `opposed` are the buttons that the section's other list has. */
static bool verify_buttons(const stated_buttons *list, const char *key, uint32_t opposed,
                           const string_list *buttons, struct error *error) {
    for (size_t i = 0; i < list->names.count; i++) {
        const char *name = list->names.items[i], *from = list->froms.items[i];
        uint32_t bit = 0;
        struct error unknown;
        if (!source_add_button(buttons, name, &bit, &unknown) && !is_none(name))
            return FAIL(error, "%s: %s: %s", from, key, unknown.message);
        if (bit & opposed)
            return FAIL(error, "%s: %s: \"%s\" is also in finish_without, and both cannot hold",
                        from, key, name);
    }
    return true;
}

bool rulebook_verify(const rulebook *book, const string_list *buttons, const string_list *levels,
                     struct error *error) {
    for (size_t i = 0; i < book->count; i++) {
        const rule_section *one = &book->items[i];
        if (one->level && string_list_find(levels, one->level) < 0) {
            suggest_unknown(error, "level", one->level, (const char *const *)levels->items,
                            levels->count);
            return FAIL(error, "%s: %s", one->from, error->message);
        }
        if (!verify_buttons(&one->finish_without, "finish_without", 0, buttons, error) ||
            !verify_buttons(&one->needs, "needs", mask_of(&one->finish_without, buttons), buttons,
                            error))
            return false;
    }
    return true;
}

static void apply(const rule_section *one, const string_list *buttons, level_rules *rules) {
    if (one->max_air_seconds.stated) rules->max_air_seconds = one->max_air_seconds.value;
    if (one->max_air_distance.stated) rules->max_air_distance = one->max_air_distance.value;
    if (one->min_finish_seconds.stated) rules->min_finish_seconds = one->min_finish_seconds.value;
    if (one->no_forced_deaths.stated) rules->no_forced_deaths = one->no_forced_deaths.value;
    uint32_t without = mask_of(&one->finish_without, buttons),
             needs = mask_of(&one->needs, buttons);
    /* The one level that needs a button is an exception to the rule that none does. */
    rules->finish_without =
        one->finish_without.names.count ? without : rules->finish_without & ~needs;
    rules->needs = one->needs.names.count ? needs : rules->needs & ~without;
}

level_rules rulebook_for(const rulebook *book, const string_list *buttons, const char *level) {
    level_rules rules = {0};
    for (size_t i = 0; i < book->count; i++)
        if (!book->items[i].level) apply(&book->items[i], buttons, &rules);
    for (size_t i = 0; i < book->count; i++)
        if (book->items[i].level && strcmp(book->items[i].level, level) == 0)
            apply(&book->items[i], buttons, &rules);
    return rules;
}

void rulebook_free(rulebook *book) {
    for (size_t i = 0; i < book->count; i++) {
        free(book->items[i].level);
        free(book->items[i].from);
        string_list_free(&book->items[i].finish_without.names);
        string_list_free(&book->items[i].finish_without.froms);
        string_list_free(&book->items[i].needs.names);
        string_list_free(&book->items[i].needs.froms);
    }
    LIST_FREE(book);
}
