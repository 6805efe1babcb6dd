#include "target/program/variables/lookup.h"

#include <dwarf.h>
#include <string.h>

#include "base/hash.h"
#include "base/table.h"

enum { DEEPEST_ORIGIN = 8 };

name_list names;
unit_list units;

/* A DIE does not know its parent, so the walk notes where in the file each scope begins or resumes.
 */
typedef struct stretch {
    const void *start;
    name_entry *scope;
} stretch;

static LIST(stretch) stretches;
static LIST(Dwarf_Die) standard_namespaces;
static LIST(Dwarf_Die) definitions; /* variables and functions that are yet to be named */
static name_entry standard = {.name = "std", .kind = NAME_SCOPE};

/* These give a place in `names`, from 1. */
static table by_name, scopes_seen, by_origin;

static name_entry *entry_at(const uint32_t *place) {
    return place && *place ? names.items[*place - 1] : NULL;
}

name_entry *names_first(const char *name) {
    return entry_at(table_find(&by_name, hash_string(name)));
}

static name_entry *add(name_entry entry) {
    uint32_t *first = table_put(&by_name, hash_string(entry.name), NULL);
    entry.namesake = entry_at(first);
    LIST_PUSH(&names, memory_copy(&entry, sizeof entry));
    *first = (uint32_t)names.count;
    return LIST_LAST(&names);
}

/* Building the index. */

/* Of the entry that was added last. */
static void note_origin(const Dwarf_Die *die) {
    *table_put(&by_origin, hash_add(0, (uintptr_t)die->addr), NULL) = (uint32_t)names.count;
}

/* Every unit repeats the types of its headers. Each gets one entry. */
static name_entry *add_scope(Dwarf_Die *die, const char *name, name_entry *parent,
                             const module *in) {
    bool is_enum = dwarf_tag(die) == DW_TAG_enumeration_type, is_new;
    uint64_t key = hash_add(hash_string(name), (uintptr_t)parent);
    Dwarf_Die first;
    if (is_enum && dwarf_child(die, &first) == 0 && dwarf_diename(&first))
        key =
            hash_add(key ^ hash_string(dwarf_diename(&first)), die_number(die, DW_AT_decl_line, 0));
    uint32_t *place = table_put(&scopes_seen, key, &is_new);
    if (!is_new) {
        name_entry *known = entry_at(place);
        /* Most units only declare a class with a vtable, and yet list the members that they use. */
        if (dwarf_hasattr(&known->die, DW_AT_declaration)) known->die = *die;
        if (dwarf_tag(die) != DW_TAG_namespace && !dwarf_hasattr(die, DW_AT_declaration) &&
            (dwarf_bytesize(die) != dwarf_bytesize(&known->die) ||
             die_number(die, DW_AT_decl_line, 0) != die_number(&known->die, DW_AT_decl_line, 0)))
            known->is_ambiguous = true;
        return known;
    }
    *place = (uint32_t)names.count + 1;
    name_entry *scope = add((name_entry){
        .name = name, .kind = NAME_SCOPE, .parent = parent, .die = *die, .module = in});
    if (!is_enum) return scope;
    scope->is_transparent = !dwarf_hasattr(die, DW_AT_enum_class);
    FOR_EACH_CHILD (item, die) {
        if (dwarf_tag(&item) != DW_TAG_enumerator || !dwarf_diename(&item)) continue;
        add((name_entry){.name = dwarf_diename(&item),
                         .kind = NAME_ENUMERATOR,
                         .parent = scope,
                         .die = item,
                         .module = in,
                         .where = location_of(&item, DW_AT_location, in, 0)});
        note_origin(&item);
    }
    return scope;
}

static Dwarf_Die origin_of(Dwarf_Die *die) {
    Dwarf_Die origin = *die;
    Dwarf_Attribute link;
    for (int i = 0; i < DEEPEST_ORIGIN; i++)
        if (!(dwarf_attr(&origin, DW_AT_abstract_origin, &link) ||
              dwarf_attr(&origin, DW_AT_specification, &link)) ||
            !dwarf_formref_die(&link, &origin))
            break;
    return origin;
}

static void walk(Dwarf_Die *parent, name_entry *scope, const module *in) {
    bool resumes = true;
    FOR_EACH_CHILD (die, parent) {
        if (resumes) LIST_PUSH(&stretches, (stretch){die.addr, scope});
        resumes = false;
        int tag = dwarf_tag(&die);
        const char *name;
        switch (tag) {
        case DW_TAG_member:
        case DW_TAG_variable:
        case DW_TAG_subprogram:
            if (dwarf_hasattr(&die, DW_AT_const_value) ||
                (tag != DW_TAG_member && !dwarf_hasattr(&die, DW_AT_declaration)))
                LIST_PUSH(&definitions, die);
            break;
        case DW_TAG_enumeration_type:
            name = dwarf_diename(&die);
            if (dwarf_haschildren(&die)) add_scope(&die, name ? name : "", scope, in);
            break;
        case DW_TAG_namespace:
        case DW_TAG_class_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
            if (!dwarf_haschildren(&die)) break;
            name = dwarf_diename(&die);
            resumes = true;
            /* Most of a C++ program's debug information is here. */
            if (tag == DW_TAG_namespace && name &&
                (strcmp(name, "std") == 0 || strncmp(name, "__", 2) == 0)) {
                LIST_PUSH(&stretches, (stretch){die.addr, &standard});
                LIST_PUSH(&standard_namespaces, die);
                break;
            }
            walk(&die, name ? add_scope(&die, name, scope, in) : scope, in);
            break;
        default:
            break;
        }
    }
}

static int compare_stretches(const void *one, const void *other) {
    uintptr_t a = (uintptr_t)((const stretch *)one)->start;
    uintptr_t b = (uintptr_t)((const stretch *)other)->start;
    return (a > b) - (a < b);
}

static name_entry *scope_of(const Dwarf_Die *die) {
    size_t low = 0, high = stretches.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)stretches.items[middle].start <= (uintptr_t)die->addr)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? stretches.items[low - 1].scope : NULL;
}

static void add_variable(Dwarf_Die *die, name_entry *parent, const module *in) {
    name_entry entry = {.name = dwarf_diename(die), .parent = parent, .die = *die, .module = in};
    if (!entry.name || strncmp(entry.name, "__", 2) == 0) return;
    entry.where = location_of(die, DW_AT_location, in, 0);
    entry.address = location_address(&entry.where, NULL, 0);
    if (entry.address && in != modules.items[0] && dwarf_hasattr_integrate(die, DW_AT_external)) {
        Dwarf_Attribute found;
        const char *linked =
            dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &found));
        uintptr_t copy = modules_copy_of(linked ? linked : entry.name);
        if (copy) entry.address = copy;
    }
    add(entry);
    note_origin(die);
}

static void add_statics(Dwarf_Die *block, name_entry *function) {
    FOR_EACH_CHILD (die, block) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_lexical_block) add_statics(&die, function);
        if (tag == DW_TAG_enumeration_type && dwarf_haschildren(&die))
            add_scope(&die, dwarf_diename(&die) ? dwarf_diename(&die) : "", function,
                      function->module);
        Dwarf_Attribute where;
        Dwarf_Block code;
        if (tag != DW_TAG_variable ||
            dwarf_formblock(dwarf_attr(&die, DW_AT_location, &where), &code) != 0 || !code.length)
            continue;
        uint8_t first = code.data[0];
        if (first == DW_OP_addr || first == DW_OP_addrx || first == DW_OP_GNU_addr_index)
            add_variable(&die, function, function->module);
    }
}

static void add_definition(Dwarf_Die *die, const module *in) {
    Dwarf_Die origin = origin_of(die);
    name_entry *parent = scope_of(&origin);
    if (parent == &standard) return;
    if (dwarf_tag(die) != DW_TAG_subprogram) {
        add_variable(die, parent, in);
        return;
    }
    const char *name = dwarf_diename(&origin);
    if (!name) return;
    Dwarf_Addr base, start = 0, end;
    dwarf_ranges(die, 0, &base, &start, &end);
    name_entry *function = add((name_entry){.name = name,
                                            .kind = NAME_FUNCTION,
                                            .parent = parent,
                                            .die = *die,
                                            .module = in,
                                            .address = start ? in->bias + start : 0});
    note_origin(&origin);
    add_statics(die, function);
}

void names_update(void) {
    OUTSIDE_THE_GAME;
    static size_t indexed;
    modules_update();
    for (; indexed < modules.count; indexed++) {
        const module *in = modules.items[indexed];
        if (!in->dwarf) continue;
        Dwarf_Die root, split;
        uint8_t kind;
        for (Dwarf_CU *unit = NULL;
             dwarf_get_units(in->dwarf, unit, &unit, NULL, &kind, &root, &split) == 0;) {
            Dwarf_Die with_lines = root;
            if (kind == DW_UT_skeleton && split.addr) root = split;
            LIST_PUSH(&units,
                      (source_unit){with_lines, in, kind != DW_UT_type && kind != DW_UT_partial});
            walk(&root, NULL, in);
        }
        if (stretches.count)
            qsort(stretches.items, stretches.count, sizeof(stretch), compare_stretches);
        for (size_t i = 0; i < definitions.count; i++) add_definition(&definitions.items[i], in);
        LIST_FREE(&definitions);
    }
}

/* About an entry. */

const char *names_qualified(name_entry *entry) {
    if (entry->qualified) return entry->qualified;
    OUTSIDE_THE_GAME;
    name_entry *parent = entry->parent;
    while (parent && !*parent->name) parent = parent->parent;
    entry->qualified = parent ? string_format("%s::%s", names_qualified(parent), entry->name)
                              : string_copy(entry->name);
    return entry->qualified;
}

const char *names_unit(name_entry *entry) {
    OUTSIDE_THE_GAME;
    Dwarf_Die origin = origin_of(&entry->die), unit;
    const char *name = dwarf_diename(dwarf_diecu(&origin, &unit, NULL, NULL));
    return name ? name : "";
}

name_entry *names_with_die(uintptr_t addr) {
    return entry_at(table_find(&by_origin, hash_add(0, addr)));
}

name_entry *names_of_die(Dwarf_Die *die) {
    OUTSIDE_THE_GAME;
    Dwarf_Die origin = origin_of(die);
    name_entry *entry = names_with_die((uintptr_t)origin.addr);
    const char *name = dwarf_diename(&origin);
    if (entry || !name) return entry;
    name_entry *parent = scope_of(&origin);
    for (entry = names_first(name); entry; entry = entry->namesake)
        if (entry->parent == parent && entry->kind != NAME_SCOPE)
            return lookup_name("", names_qualified(entry));
    return NULL;
}

bool names_is_standard(Dwarf_Die *die) {
    return scope_of(die) == &standard;
}

static bool define_within(Dwarf_Die *space, const char *name, Dwarf_Die *out) {
    FOR_EACH_CHILD (die, space) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_namespace && define_within(&die, name, out)) return true;
        if ((tag != DW_TAG_class_type && tag != DW_TAG_structure_type) ||
            dwarf_hasattr(&die, DW_AT_declaration) || !dwarf_diename(&die) ||
            strcmp(dwarf_diename(&die), name) != 0)
            continue;
        *out = die;
        return true;
    }
    return false;
}

bool names_define(Dwarf_Die *type) {
    OUTSIDE_THE_GAME;
    const char *name = dwarf_diename(type);
    if (!name) return false;
    name_entry *parent = scope_of(type);
    for (size_t i = 0; parent == &standard && i < standard_namespaces.count; i++)
        if (define_within(&standard_namespaces.items[i], name, type)) return true;
    for (name_entry *entry = names_first(name); entry; entry = entry->namesake) {
        if (entry->kind != NAME_SCOPE || entry->parent != parent || entry->is_ambiguous ||
            dwarf_hasattr(&entry->die, DW_AT_declaration))
            continue;
        *type = entry->die;
        return true;
    }
    return false;
}
