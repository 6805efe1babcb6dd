#include "study/variant.h"

#include <string.h>

struct session variant_of(const struct session *base, const settings *changes) {
    struct session variant = *base;
    variant.settings = (settings){0};
    for (size_t i = 0; i < base->settings.count; i++) {
        const setting *own = &base->settings.items[i], *changed = settings_find(changes, own->name);
        settings_put(&variant.settings, own->name, changed ? changed->value : own->value);
    }
    return variant;
}

void variant_free(struct session *variant) {
    settings_free(&variant->settings);
}

bool variant_allows(const struct session *base, const char *name, double value) {
    settings change = {0}, accepted = {0};
    struct error ignored;
    settings_put(&change, name, value);
    bool ok = game_info_settings(&base->game, &change, &accepted, &ignored);
    settings_free(&accepted);
    settings_free(&change);
    return ok;
}

fh_param_type variant_param_type(const struct session *base, const char *name) {
    const settings *all = &base->game.defaults;
    return base->game.param_types.items[settings_find(all, name) - all->items];
}

void variant_check(const struct session *base, const settings *changes, const level_entry *level,
                   check_set checks, uint64_t budget, results *out, uint64_t *ticks) {
    struct session variant = variant_of(base, changes);
    if (budget && budget < session_budget(base)) variant.project.budget = budget;
    job once = {.session = &variant, .level = level, .checks = checks};
    job_check_level(&once);
    for (size_t i = 0; i < once.results.count; i++) *ticks += once.results.items[i]->ticks;
    results_take(out, &once.results);
    LIST_FREE(&once.log);
    variant_free(&variant);
}

struct result *results_worst(const results *list) {
    struct result *unknown = NULL;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->outcome == OUTCOME_FAIL) return list->items[i];
        if (list->items[i]->outcome == OUTCOME_UNKNOWN && !unknown) unknown = list->items[i];
    }
    return unknown;
}

char *names_join(const string_list *names) {
    text out = {0};
    for (size_t i = 0; i < names->count; i++)
        text_printf(&out, "%s%s", !i ? "" : i + 1 < names->count ? ", " : " and ", names->items[i]);
    return text_take(&out);
}
