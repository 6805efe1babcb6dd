/* The combinations of buttons that a search tries (project.h): those listed, or the default. */
#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "base/subsets.h"
#include "base/table.h"
#include "project/project.h"
#include "project/source.h"

/* With many buttons, the default keeps the smaller combinations for as long as they fit. */
enum { MOST_DEFAULT = 1024, LEAST_AT_ONCE = 2 };

static const char *const opposites[][2] = {{"left", "right"}, {"up", "down"}};

/* Returns the most buttons held at once, or 0 if that left nothing out. */
static size_t add_defaults(input_set *set, size_t button_count, const uint32_t *pairs) {
    LIST_PUSH(&set->masks, 0);
    for (size_t size = 1; size <= button_count; size++) {
        size_t before = set->masks.count;
        for (uint64_t mask = (1ull << size) - 1; !(mask >> button_count);
             mask = next_of_size(mask)) {
            bool opposed = false;
            for (size_t i = 0; i < COUNT_OF(opposites); i++)
                opposed |= pairs[i] && (mask & pairs[i]) == pairs[i];
            if (!opposed) LIST_PUSH(&set->masks, (uint32_t)mask);
        }
        if (size <= LEAST_AT_ONCE || set->masks.count <= MOST_DEFAULT) continue;
        set->masks.count = before;
        return size - 1;
    }
    return 0;
}

static void make_default(const string_list *buttons, input_set *out) {
    uint32_t pairs[COUNT_OF(opposites)] = {0}; /* both buttons, if the game has both */
    text excluded = {0};
    for (size_t i = 0; i < COUNT_OF(opposites); i++) {
        int one = source_find_name(buttons, opposites[i][0]);
        int other = source_find_name(buttons, opposites[i][1]);
        if (one < 0 || other < 0) continue;
        pairs[i] = 1u << one | 1u << other;
        text_printf(&excluded, " %s %s+%s", excluded.count ? "and" : "but", opposites[i][0],
                    opposites[i][1]);
    }
    size_t at_once = add_defaults(out, buttons->count, pairs), count = out->masks.count;
    text description = {0};
    text_printf(&description, "%zu combination%s (all", count, count == 1 ? "" : "s");
    if (at_once) text_printf(&description, " of at most %zu buttons at once", at_once);
    text_printf(&description, "%s)", excluded.count ? excluded.items : "");
    out->description = text_take(&description);
    LIST_FREE(&excluded);
}

static bool add_button(const char *name, const string_list *buttons, uint32_t *mask,
                       struct error *error) {
    if (strcasecmp(name, "none") == 0 && source_find_name(buttons, name) < 0) return true;
    if (source_add_button(buttons, name, mask, error)) return true;
    if (!*name) return FAIL(error, "a \"+\" needs a button on each side");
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
    table seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < project->inputs.count; i++) {
        uint32_t mask = 0;
        ok = parse_combination(project->inputs.items[i], buttons, &mask, error);
        if (ok && table_add(&seen, hash_add(0, mask))) LIST_PUSH(&out->masks, mask);
    }
    table_free(&seen);
    if (!ok)
        return FAIL(error, "%s: inputs: %s",
                    project->inputs_from ? project->inputs_from : PROJECT_FILE, error->message);
    out->description = string_format("%zu combination%s (as listed in %s)", out->masks.count,
                                     out->masks.count == 1 ? "" : "s", PROJECT_FILE);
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
