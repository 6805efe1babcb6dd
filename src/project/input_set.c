#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "base/subsets.h"
#include "base/suggest.h"
#include "base/table.h"
#include "project/project.h"
#include "project/source.h"

/* With many buttons, the default keeps the smaller combinations for as long as they fit. */
enum { MOST_DEFAULT = 1024, LEAST_AT_ONCE = 2 };

static const char *const opposites[][2] = {{"left", "right"}, {"up", "down"}};

/* Both buttons of an opposite pair, or 0 if the game lacks one. */
static uint32_t pair_mask(const string_list *buttons, size_t pair) {
    int one = source_find_name(buttons, opposites[pair][0]);
    int other = source_find_name(buttons, opposites[pair][1]);
    return one < 0 || other < 0 ? 0 : 1u << one | 1u << other;
}

static void add_of_size(input_set *set, size_t button_count, size_t size, const uint32_t *pairs) {
    for (uint64_t mask = (1ull << size) - 1; !(mask >> button_count); mask = next_of_size(mask)) {
        bool opposed = false;
        for (size_t i = 0; i < COUNT_OF(opposites); i++)
            opposed |= pairs[i] && (mask & pairs[i]) == pairs[i];
        if (!opposed) LIST_PUSH(&set->masks, (uint32_t)mask);
    }
}

/* Returns the most buttons held at once, or 0 if that left nothing out. */
static size_t add_defaults(input_set *set, size_t button_count, const uint32_t *pairs) {
    LIST_PUSH(&set->masks, 0);
    for (size_t size = 1; size <= button_count; size++) {
        size_t before = set->masks.count;
        add_of_size(set, button_count, size, pairs);
        if (size <= LEAST_AT_ONCE || set->masks.count <= MOST_DEFAULT) continue;
        set->masks.count = before;
        return size - 1;
    }
    return 0;
}

static void add_count(text *description, const input_set *set) {
    text_printf(description, "%zu combination%s", set->masks.count,
                set->masks.count == 1 ? "" : "s");
}

static void make_default(const string_list *buttons, input_set *out) {
    uint32_t pairs[COUNT_OF(opposites)];
    for (size_t i = 0; i < COUNT_OF(opposites); i++) pairs[i] = pair_mask(buttons, i);
    size_t at_once = add_defaults(out, buttons->count, pairs);
    text description = {0};
    add_count(&description, out);
    text_printf(&description, " (all");
    if (at_once) text_printf(&description, " of at most %zu buttons at once", at_once);
    const char *joint = "but";
    for (size_t i = 0; i < COUNT_OF(opposites); i++) {
        if (!pairs[i]) continue;
        text_printf(&description, " %s %s+%s", joint, opposites[i][0], opposites[i][1]);
        joint = "and";
    }
    text_printf(&description, ")");
    out->description = text_take(&description);
}

static bool add_button(const char *name, const string_list *buttons, uint32_t *mask,
                       struct error *error) {
    int button = source_find_name(buttons, name);
    if (button >= 0) *mask |= 1u << button;
    if (button >= 0 || strcasecmp(name, "none") == 0) return true;
    if (!*name) return FAIL(error, "a \"+\" needs a button on each side");
    suggest_unknown(error, "button", name, (const char *const *)buttons->items, buttons->count);
    if (!strchr(name, ' ')) return false;
    return FAIL(error, "%s (put + between buttons, and commas between combinations)",
                error->message);
}

static bool parse_combination(const char *typed, const string_list *buttons, uint32_t *mask,
                              struct error *error) {
    /* A button's own name may have a plus in it. */
    if (source_find_name(buttons, typed) >= 0) return add_button(typed, buttons, mask, error);
    char *copy = string_copy(typed);
    bool ok = true;
    for (char *rest = copy; ok && rest;)
        ok = add_button(source_trim(strsep(&rest, "+")), buttons, mask, error);
    free(copy);
    return ok;
}

static bool add_listed(const struct project *project, const string_list *buttons, input_set *out,
                       struct error *error) {
    table seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < project->inputs.count; i++) {
        uint32_t mask = 0;
        ok = parse_combination(project->inputs.items[i], buttons, &mask, error);
        if (ok && table_add(&seen, hash_add(0, mask))) LIST_PUSH(&out->masks, mask);
    }
    table_free(&seen);
    return ok;
}

bool input_set_make(const struct project *project, const string_list *buttons, input_set *out,
                    struct error *error) {
    *out = (input_set){0};
    if (buttons->count > PROJECT_MOST_BUTTONS)
        return FAIL(error, "the game has %zu buttons; the limit is %d", buttons->count,
                    PROJECT_MOST_BUTTONS);
    if (!project->inputs.count) {
        make_default(buttons, out);
        return true;
    }
    if (!add_listed(project, buttons, out, error))
        return FAIL(error, "%s: inputs: %s",
                    project->inputs_from ? project->inputs_from : PROJECT_FILE, error->message);
    text description = {0};
    add_count(&description, out);
    text_printf(&description, " (as listed in %s)", PROJECT_FILE);
    out->description = text_take(&description);
    return true;
}

void input_set_free(input_set *set) {
    LIST_FREE(&set->masks);
    free(set->description);
    set->description = NULL;
}

bool input_set_allows(const input_set *set, const inputs *route) {
    for (size_t i = 0; i < route->count; i++) {
        size_t mask = 0;
        while (mask < set->masks.count && set->masks.items[mask] != route->items[i].held) mask++;
        if (mask == set->masks.count) return false;
    }
    return true;
}
