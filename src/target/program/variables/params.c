#include "target/program/variables/params.h"

#include <dwarf.h>
#include <foothold/game.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"
#include "target/program/variables/lookup.h"
#include "target/program/variables/usage.h"
#include "target/program/variables/value.h"

enum {
    MOST_POINTERS = 3, /* on the way to one */
    MOST_VALUES = 2    /* that a real is given: a default, and one from a file or a power-up */
};

typedef struct candidate {
    char *name;
    lvalue at;
    Dwarf_Die die; /* that declares it */
    bool is_member;
    unsigned pointers;
} candidate;

typedef struct parameter {
    const char *name;
    double value;
    fh_param_type type;
} parameter;

/* Breadth first, so that each number gets the shortest of its names. */
typedef struct survey {
    LIST(candidate) queue;
    table seen; /* the addresses of numbers, and the types that pointers have led to */
    LIST(parameter) found;
} survey;

/* In C++, a method names a member as if it were a variable. */
static usage usage_of_candidate(candidate *self) {
    usage all = *usage_of(self->at.name, self->is_member);
    Dwarf_Die unit;
    int language = dwarf_srclang(dwarf_diecu(&self->die, &unit, NULL, NULL));
    if (!self->is_member || language == DW_LANG_C11 || language == DW_LANG_C99 ||
        language == DW_LANG_C89)
        return all;
    const usage *bare = usage_of(self->at.name, false);
    if (bare->values) all.literal = !all.values || all.literal == bare->literal ? bare->literal : 0;
    if (bare->values > all.values) all.values = bare->values;
    all.is_read = all.is_read || bare->is_read;
    all.is_stepped = all.is_stepped || bare->is_stepped;
    all.is_cleared = all.is_cleared || bare->is_cleared;
    return all;
}

/* Whether a number is tuning, and not state. One that only a level's start will assign is given
 * the value that it will have. */
static bool is_tuning(candidate *self, type_kind kind, double *value) {
    if (die_is_volatile(&self->die)) return true;
    if (!usage_has_source(&self->die)) return kind != TYPE_BOOL && *value != 0;
    usage uses = usage_of_candidate(self);
    unsigned most_values = kind == TYPE_REAL ? MOST_VALUES : kind == TYPE_INTEGER;
    if (!uses.is_read || uses.is_stepped || uses.is_cleared || uses.values > most_values)
        return false;
    if (*value == 0 && (kind == TYPE_REAL || fabs(uses.literal) > 1)) *value = uses.literal;
    return *value != 0 || (!uses.values && uses.is_initialised && !self->is_member);
}

static void consider_number(survey *all, candidate *self, const data_type *type) {
    struct error ignored;
    scalar now;
    /* A static that is never assigned may have been folded into the code, and made read-only. */
    if (type->is_enum || type->is_char || !value_get(&self->at, &now, &ignored) ||
        !isfinite(now.real) || !value_set(&self->at, now, &ignored) ||
        !table_add(&all->seen, hash_add(self->at.address, self->at.first_bit)) ||
        !is_tuning(self, type->kind, &now.real))
        return;
    fh_param_type kind = type->kind == TYPE_BOOL       ? FH_PARAM_BOOL
                         : type->kind == TYPE_INTEGER  ? FH_PARAM_INT
                         : type->size == sizeof(float) ? FH_PARAM_FLOAT
                                                       : FH_PARAM_DOUBLE;
    LIST_PUSH(&all->found, (parameter){self->name, now.real, kind});
}

static void consider(survey *all, candidate self) {
    const data_type *type = type_with_id(self.at.type);
    if (self.at.scattered) return;
    if (type->kind == TYPE_BOOL || type->kind == TYPE_INTEGER || type->kind == TYPE_REAL) {
        if (usage_is_games(&self.die)) consider_number(all, &self, type);
        return;
    }
    if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE) {
        if (self.pointers++ == MOST_POINTERS ||
            !value_follow(&self.at, &self.at, &(struct error){0}) || !self.at.address)
            return;
        type = type_with_id(self.at.type);
        const char *name = type->name ? type->name : self.at.name;
        if (!table_add(&all->seen, hash_string(name))) return;
    } else if (type->kind == TYPE_RECORD) {
        usage uses = usage_of_candidate(&self);
        if (uses.is_stepped || uses.values > MOST_VALUES) return;
    }
    if (type->kind != TYPE_RECORD || type->is_standard || !usage_is_games(&self.die)) return;
    const member_list *members = type_members(type);
    for (const member *each = members->items; each < members->items + members->count; each++) {
        if (!each->type || each->base.count || type_member(type, each->name) != each) continue;
        LIST_PUSH(&all->queue,
                  (candidate){string_format("%s.%s", self.name, each->name),
                              value_of_member(&self.at, each), each->die, true, self.pointers});
    }
}

/* The shortest name that means this variable, or NULL. */
static char *name_of(name_entry *variable) {
    const char *qualified = names_qualified(variable), *unit = names_unit(variable);
    const char *declared_in = die_file(&variable->die);
    const char *file = path_name(declared_in ? declared_in : unit);
    char *choices[] = {string_copy(variable->name), string_copy(qualified),
                       string_format("%s:%s", file, qualified),
                       string_format("%s:%s", path_name(unit), qualified)};
    char *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        bool is_writable = !strpbrk(choices[i], " =");
        const name_entry *meant = chosen || !is_writable ? NULL : lookup_name("", choices[i]);
        if (meant && meant->address == variable->address)
            chosen = choices[i];
        else
            free(choices[i]);
    }
    return chosen;
}

/* GCC records its flags. Clang does not, but describes a function's calls only if it optimises. */
static bool is_optimised(Dwarf_Die *function) {
    Dwarf_Die unit;
    Dwarf_Attribute found;
    dwarf_diecu(function, &unit, NULL, NULL);
    const char *flags = dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &found)), *last = NULL;
    if (!flags || !strstr(flags, " -g"))
        return dwarf_hasattr(function, DW_AT_call_all_calls) ||
               dwarf_hasattr(function, DW_AT_GNU_all_call_sites);
    for (const char *at = flags; (at = strstr(at, " -O")); at++) last = at;
    return last && last[strlen(" -O")] != '0';
}

static void add_roots(survey *all) {
    for (size_t i = 0; i < names.count; i++) {
        name_entry *each = names.items[i];
        char *name = each->kind == NAME_VARIABLE && each->address ? name_of(each) : NULL;
        if (name)
            LIST_PUSH(&all->queue, (candidate){name, value_of_global(each), each->die, false, 0});
    }
    /* An optimiser may use what it knows a local to hold, even if that has a place in memory. */
    name_entry *entry_point = lookup_name("", "main");
    local_scope call;
    if (!entry_point || is_optimised(&entry_point->die) ||
        !stack_find_function("main", NULL, &call))
        return;
    for (const local *each = call.items; each < call.items + call.count; each++) {
        Dwarf_Die die = each->die;
        if (dwarf_tag(&die) != DW_TAG_variable) continue;
        LIST_PUSH(&all->queue, (candidate){string_format(LOCAL_OF_MAIN "%s", each->name),
                                           value_of_local(each, &call.frame), die, false, 0});
    }
}

static int compare_names(const void *one, const void *other) {
    return strcmp(((const parameter *)one)->name, ((const parameter *)other)->name);
}

int params_list(lua_State *lua) {
    survey all = {0};
    {
        OUTSIDE_THE_GAME;
        add_roots(&all);
        for (size_t i = 0; i < all.queue.count; i++) consider(&all, all.queue.items[i]);
        if (all.found.count)
            qsort(all.found.items, all.found.count, sizeof(parameter), compare_names);
    }
    lua_newtable(lua);
    for (size_t i = 0; i < all.found.count; i++) {
        const parameter *each = &all.found.items[i];
        if (i && compare_names(each - 1, each) == 0) continue; /* a local that another hides */
        lua_newtable(lua);
        lua_pushstring(lua, each->name);
        lua_rawseti(lua, -2, 1);
        lua_pushnumber(lua, each->value);
        lua_rawseti(lua, -2, 2);
        lua_pushinteger(lua, each->type);
        lua_rawseti(lua, -2, 3);
        lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    }
    OUTSIDE_THE_GAME;
    for (size_t i = 0; i < all.queue.count; i++) free(all.queue.items[i].name);
    LIST_FREE(&all.queue);
    LIST_FREE(&all.found);
    table_free(&all.seen);
    return 1;
}
