#include "target/program/variables/lookup.h"

#include <dwarf.h>
#include <string.h>

#include "base/hash.h"
#include "base/path.h"
#include "base/suggest.h"
#include "base/table.h"

enum { MOST_LISTED = 6 };

static bool is_file(const char *scope) {
    return strchr(scope, '.') != NULL;
}

static bool is_path_of(const char *path, const char *file) {
    size_t whole = path ? strlen(path) : 0, part = strlen(file);
    return path && whole >= part && strcmp(path + whole - part, file) == 0 &&
           (whole == part || path[whole - part - 1] == '/');
}

typedef enum match { MATCH_WHOLE, MATCH_END, MATCH_NONE } match;

static match match_path(const name_entry *entry, const char *path, size_t length) {
    size_t size = strlen(entry->name);
    if (length < size || memcmp(path + length - size, entry->name, size) != 0) return MATCH_NONE;
    length -= size;
    if (length && (length < 2 || memcmp(path + length - 2, "::", 2) != 0)) return MATCH_NONE;
    for (const name_entry *parent = entry->parent; parent; parent = parent->parent) {
        match rest = length > 2 ? match_path(parent, path, length - 2) : MATCH_NONE;
        if (rest != MATCH_NONE) return rest;
        if (!parent->is_transparent) return length ? MATCH_NONE : MATCH_END;
    }
    return length > 2 ? MATCH_NONE : MATCH_WHOLE;
}

bool lookup_matches(const name_entry *entry, const char *path) {
    return match_path(entry, path, strlen(path)) != MATCH_NONE;
}

/* One declaration may have many DIEs: in each unit that includes it, or each copy of a function. */
bool lookup_are_same(name_entry *one, name_entry *other) {
    if (one->kind != other->kind) return false;
    if (one->kind == NAME_ENUMERATOR)
        return die_number(&one->die, DW_AT_const_value, 0) ==
               die_number(&other->die, DW_AT_const_value, 0);
    if (one->address && one->address == other->address) return true;
    if (strcmp(names_qualified(one), names_qualified(other)) != 0) return false;
    if (one->kind == NAME_SCOPE) return true;
    bool is_one_unit = names_unit(one) == names_unit(other);
    bool is_one_line =
        die_number(&one->die, DW_AT_decl_line, 0) == die_number(&other->die, DW_AT_decl_line, 0);
    bool is_shared = dwarf_hasattr_integrate(&one->die, DW_AT_external) &&
                     dwarf_hasattr_integrate(&other->die, DW_AT_external);
    if (one->kind == NAME_FUNCTION) return is_one_unit || is_shared; /* overloads count as one */
    if (is_one_line && die_is_const(&one->die)) return true;
    return !(one->address && other->address) && (is_shared || (is_one_unit && is_one_line));
}

/* Lower is better, as the language would have it: the file's own, a global, and then the rest. */
static int rank(name_entry *entry, const char *file, const char *path) {
    enum { KINDS = NAME_FUNCTION + 1 };
    match how = match_path(entry, path, strlen(path));
    if (how == MATCH_NONE) return -1;
    bool is_external = dwarf_hasattr_integrate(&entry->die, DW_AT_external);
    bool is_elsewhere =
        file && !is_path_of(names_unit(entry), file) && !is_path_of(die_file(&entry->die), file);
    if (is_elsewhere && !is_external && entry->kind != NAME_ENUMERATOR && entry->kind != NAME_SCOPE)
        return -1;
    int place = (is_elsewhere ? 2 : 0) + (how == MATCH_END ? 1 : 0);
    return (place * KINDS + (int)entry->kind) * 2 + !is_external;
}

static bool has_place(const name_entry *entry) {
    return entry->address || entry->where.count || entry->where.is_constant;
}

/* The different things that a name could best mean. */
static name_list candidates(const char *scope, const char *name) {
    char *path = !*scope ? string_copy(name)
                         : string_format("%s%s%s", scope, is_file(scope) ? ":" : "::", name);
    char *within = path, *file = NULL, *colon = strchr(path, ':');
    if (colon && colon[1] != ':') {
        *colon = '\0';
        file = path;
        within = colon + 1;
    }
    colon = strrchr(within, ':');
    name_list found = {0};
    int best = -1;
    for (name_entry *each = names_first(colon ? colon + 1 : within); each; each = each->namesake) {
        int place = rank(each, file, within);
        if (place < 0 || (found.count && place > best)) continue;
        if (place < best) found.count = 0;
        best = place;
        size_t twin = 0;
        while (twin < found.count && !lookup_are_same(each, found.items[twin])) twin++;
        if (twin == found.count)
            LIST_PUSH(&found, each);
        else if (each->address || !has_place(found.items[twin]))
            found.items[twin] = each;
    }
    free(path);
    return found;
}

name_entry *lookup_name(const char *scope, const char *name) {
    static table answers; /* scope and name -> a place in `meanings` */
    static name_list meanings;
    static size_t names_known;
    if (names_known != names.count) table_free(&answers); /* a library has been loaded */
    names_known = names.count;
    uint64_t key = hash_add(hash_string(scope), hash_string(name));
    const uint32_t *known = table_find(&answers, key);
    if (known) return meanings.items[*known];
    OUTSIDE_THE_GAME;
    name_list found = candidates(scope, name);
    *table_put(&answers, key, NULL) = (uint32_t)meanings.count;
    LIST_PUSH(&meanings, found.count == 1 ? found.items[0] : NULL);
    LIST_FREE(&found);
    return LIST_LAST(&meanings);
}

static void list_meanings(const char *name, const name_list *found, struct error *error) {
    error_set(error, "\"%s\" could be", name);
    for (size_t i = 0; i < found->count && i < MOST_LISTED; i++) {
        name_entry *entry = found->items[i];
        const char *scope = entry->parent && *entry->parent->name ? names_qualified(entry->parent)
                                                                  : path_name(names_unit(entry));
        error_set(error, "%s%s foothold.scope(\"%s\").%s", error->message, i ? " or" : "", scope,
                  entry->name);
    }
}

typedef LIST(const char *) word_list;

/* Ends the message with the nearest of `known`, and frees those. */
static bool suggest(const char *typed, word_list *known, struct error *error) {
    const char *nearest = suggest_nearest(typed, known->items, known->count);
    if (nearest) error_set(error, "%s; did you mean \"%s\"?", error->message, nearest);
    LIST_FREE(known);
    return false;
}

/* The end of a message for a name that is one of main's locals, or "". */
static const char *hint_at_main(Dwarf_Die *block, const char *name) {
    FOR_EACH_CHILD (die, block) {
        const char *own = dwarf_tag(&die) == DW_TAG_variable ? dwarf_diename(&die) : NULL;
        if ((own && strcmp(own, name) == 0) ||
            (dwarf_tag(&die) == DW_TAG_lexical_block && *hint_at_main(&die, name)))
            return ", but foothold.scope(\"main\") has";
    }
    return "";
}

bool lookup_explain(const char *scope, const char *name, const string_list *others,
                    struct error *error) {
    OUTSIDE_THE_GAME;
    name_list found = candidates(scope, name);
    bool is_ambiguous = found.count > 1;
    if (is_ambiguous) list_meanings(name, &found, error);
    LIST_FREE(&found);
    if (is_ambiguous) return false;

    name_entry *entry_point = *scope ? NULL : lookup_name("", "main");
    const char *hint = entry_point ? hint_at_main(&entry_point->die, name) : "";
    error_set(error, "%s has no variable \"%s\"%s", *scope ? scope : "the program", name, hint);
    if (*hint) return false;
    word_list known = {0};
    for (size_t i = 0; others && i < others->count; i++) LIST_PUSH(&known, others->items[i]);
    for (size_t i = 0; i < names.count; i++) {
        name_entry *entry = names.items[i];
        bool is_within =
            !*scope || (is_file(scope) ? is_path_of(names_unit(entry), scope)
                                       : entry->parent && lookup_matches(entry->parent, scope));
        if (is_within && *entry->name) LIST_PUSH(&known, entry->name);
    }
    if (!suggest_nearest(name, known.items, known.count))
        error_set(error, "%s; a #define is none, and optimising may drop one that -O0 would keep",
                  error->message);
    return suggest(name, &known, error);
}

/* A file may also have been included by another. */
static bool has_file(const char *file) {
    for (size_t i = 0; i < units.count; i++)
        if (is_path_of(dwarf_diename(&units.items[i].die), file)) return true;
    for (size_t i = 0; i < units.count; i++) {
        Dwarf_Files *files;
        size_t count;
        if (dwarf_getsrcfiles(&units.items[i].die, &files, &count) != 0) continue;
        while (count--)
            if (is_path_of(dwarf_filesrc(files, count, NULL, NULL), file)) return true;
    }
    return false;
}

static bool check_scope(const char *scope, bool *is_function, struct error *error) {
    OUTSIDE_THE_GAME;
    word_list known = {0};
    if (is_file(scope)) {
        if (has_file(scope)) return true;
        for (size_t i = 0; i < units.count; i++)
            if (dwarf_diename(&units.items[i].die))
                LIST_PUSH(&known, path_name(dwarf_diename(&units.items[i].die)));
        error_set(error, "the program has no source file \"%s\" that was compiled with -g", scope);
        return suggest(scope, &known, error);
    }
    bool exists = false;
    const char *colon = strrchr(scope, ':'), *bare = colon ? colon + 1 : scope;
    for (name_entry *entry = names_first(bare); entry; entry = entry->namesake) {
        if (entry->kind < NAME_SCOPE || !lookup_matches(entry, scope)) continue;
        exists = true;
        *is_function = *is_function || entry->kind == NAME_FUNCTION;
    }
    if (exists) return true;
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i]->kind >= NAME_SCOPE && *names.items[i]->name)
            LIST_PUSH(&known, colon ? names_qualified(names.items[i]) : names.items[i]->name);
    error_set(error, "the program has no function, class or namespace \"%s\"", scope);
    return suggest(scope, &known, error);
}

bool lookup_check_scope(const char *scope, bool *is_function, struct error *error) {
    static table checked;
    const uint32_t *known = table_find(&checked, hash_string(scope));
    *is_function = known && *known;
    if (known) return true;
    OUTSIDE_THE_GAME;
    bool has_variables = false; /* -g1 gives names but no types */
    for (size_t i = 0; i < names.count && !has_variables; i++)
        has_variables = dwarf_hasattr_integrate(&names.items[i]->die, DW_AT_type);
    if (!has_variables)
        return FAIL(error,
                    "%s has no debug information on its variables; build it with -g, and keep any "
                    "separate debug file of the same build beside it",
                    path_name(modules.items[0]->path));
    if (*scope && !check_scope(scope, is_function, error)) return false;
    *table_put(&checked, hash_string(scope), NULL) = *is_function;
    return true;
}
