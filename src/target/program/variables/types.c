#include "target/program/variables/types.h"

#include <ctype.h>
#include <dwarf.h>
#include <string.h>

#include "base/hash.h"
#include "base/table.h"
#include "target/program/variables/lookup.h"

/* An id is a DIE's address. The rows of an array have no DIE, so theirs add the dimension. */
enum { DIMENSION_SHIFT = 56 };

typedef struct known_type {
    data_type type;
    bool has_members;
    member_list members;
} known_type;

static LIST(known_type *) types;
static table by_id, by_vtable, members_by_name;

static bool starts_with(const char *string, const char *prefix) {
    return string && strncmp(string, prefix, strlen(prefix)) == 0;
}

static type_id id_of_type_of(Dwarf_Die *die) {
    Dwarf_Die type;
    return die_reference(die, DW_AT_type, &type) ? (uintptr_t)type.addr : 0;
}

static void describe_number(data_type *self) {
    Dwarf_Word encoding = die_number(&self->die, DW_AT_encoding, 0);
    if (encoding == DW_ATE_float) {
        bool is_long = self->name && strcmp(self->name, "long double") == 0;
        if (self->size == sizeof(float) || self->size == sizeof(double) || is_long)
            self->kind = TYPE_REAL;
    } else if (encoding != DW_ATE_complex_float && self->size <= sizeof(uint64_t)) {
        self->kind = encoding == DW_ATE_boolean ? TYPE_BOOL : TYPE_INTEGER;
        self->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
        self->is_char = self->name && strcmp(self->name, "char") == 0;
    }
}

static void describe_array(data_type *self, unsigned dimension) {
    self->kind = TYPE_ARRAY;
    self->is_row = dimension > 0;
    self->count = UNKNOWN_COUNT;
    unsigned seen = 0;
    FOR_EACH_CHILD (range, &self->die) {
        if (dwarf_tag(&range) != DW_TAG_subrange_type || seen++ != dimension) continue;
        Dwarf_Word last = die_number(&range, DW_AT_upper_bound, UNKNOWN_COUNT - 1);
        self->count = die_number(&range, DW_AT_count, last + 1);
    }
    if (self->count == 0) self->count = UNKNOWN_COUNT; /* the old way to end a struct openly */
    if (dimension + 1 < seen)
        self->target = (uintptr_t)self->die.addr | (type_id)(dimension + 1) << DIMENSION_SHIFT;
    self->size = self->count == UNKNOWN_COUNT ? 0 : self->count * type_with_id(self->target)->size;
}

static type_id type_of_first(Dwarf_Die *record, int tag) {
    FOR_EACH_CHILD (die, record)
        if (dwarf_tag(&die) == tag && !dwarf_hasattr(&die, DW_AT_declaration))
            return id_of_type_of(&die);
    return 0;
}

/* These layouts are fixed by the libraries' ABIs. One of another size, such as a vector<bool> or a
 * pointer with its own deleter, stays a plain record. */
static void describe_standard(data_type *self) {
    const size_t word = sizeof(void *);
    const char *name = self->name;
    type_id argument = type_of_first(&self->die, DW_TAG_template_type_parameter);
    self->is_standard = true;
    if (starts_with(name, "basic_string<char,") && self->size != word) {
        self->kind = TYPE_STRING;
        self->is_libcxx = strstr(name, "std::__1::") != NULL;
        self->size = (self->is_libcxx ? 3 : 4) * word;
    } else if (!argument) {
        return;
    } else if (starts_with(name, "vector<") && !starts_with(name, "vector<bool,") &&
               self->size == 3 * word) {
        self->kind = TYPE_VECTOR;
        self->target = argument;
    } else if ((starts_with(name, "unique_ptr<") && self->size == word) ||
               starts_with(name, "shared_ptr<") || starts_with(name, "weak_ptr<")) {
        const data_type *held = type_with_id(argument);
        self->kind = TYPE_POINTER;
        self->target = held->kind == TYPE_ARRAY && !held->size ? held->target : argument;
    } else if (starts_with(name, "array<") && type_with_id(argument)->size) {
        self->kind = TYPE_ARRAY;
        self->target = argument;
        self->count = self->size / type_with_id(argument)->size;
        self->is_row = true; /* so that one of chars is no string */
    } else if (starts_with(name, "atomic<")) {
        *self = *type_with_id(argument);
    }
}

static void describe(data_type *self, unsigned dimension) {
    Dwarf_Die *die = &self->die;
    self->name = dwarf_diename(die);
    self->size = die_number(die, DW_AT_byte_size, 0);
    self->target = id_of_type_of(die);
    switch (dwarf_tag(die)) {
    case DW_TAG_base_type:
        describe_number(self);
        break;
    case DW_TAG_array_type:
        describe_array(self, dimension);
        break;
    case DW_TAG_enumeration_type:
        self->kind = TYPE_INTEGER;
        self->is_enum = true;
        self->is_signed = !self->target || type_with_id(self->target)->is_signed;
        if (!self->size) self->size = type_with_id(self->target)->size;
        break;
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        self->kind = dwarf_tag(die) == DW_TAG_pointer_type ? TYPE_POINTER : TYPE_REFERENCE;
        self->size = sizeof(void *);
        break;
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
        if (!dwarf_hasattr(die, DW_AT_declaration)) self->kind = TYPE_RECORD;
        self->has_vtable = dwarf_hasattr(die, DW_AT_containing_type);
        if (names_is_standard(die)) describe_standard(self);
        break;
    default:
        break;
    }
}

/* Goes past typedefs, qualifiers and declarations. False for void. */
static bool find_definition(Dwarf_Die *die) {
    if (dwarf_peel_type(die, die) != 0) return false;
    die_reference(die, DW_AT_signature, die);
    bool is_string = starts_with(dwarf_diename(die), "basic_string<"); /* known without it */
    if (dwarf_hasattr(die, DW_AT_declaration) && !is_string) names_define(die);
    return true;
}

static known_type *find_type(type_id id) {
    const uint32_t *place = table_find(&by_id, hash_add(0, id));
    if (place) return types.items[*place];
    OUTSIDE_THE_GAME;
    unsigned dimension = (unsigned)(id >> DIMENSION_SHIFT);
    uintptr_t addr = id & (((type_id)1 << DIMENSION_SHIFT) - 1);
    data_type type = {.id = id};
    bool exists = id && modules_die_at(addr, &type.die) && find_definition(&type.die);
    known_type *found;
    if (exists && (uintptr_t)type.die.addr != addr) {
        found = find_type((uintptr_t)type.die.addr);
    } else {
        if (exists) describe(&type, dimension);
        found = memory_copy(&(known_type){.type = type}, sizeof *found);
    }
    *table_put(&by_id, hash_add(0, id), NULL) = (uint32_t)types.count;
    LIST_PUSH(&types, found);
    return found;
}

const data_type *type_with_id(type_id id) {
    return &find_type(id)->type;
}

const data_type *type_of(Dwarf_Die *die) {
    OUTSIDE_THE_GAME;
    return type_with_id(id_of_type_of(die));
}

/* Members. */

static member data_member(Dwarf_Die *die, size_t offset) {
    member found = {.name = dwarf_diename(die),
                    .type = type_of(die),
                    .offset = offset + die_number(die, DW_AT_data_member_location, 0),
                    .bits = (uint8_t)die_number(die, DW_AT_bit_size, 0),
                    .is_const = die_is_const(die),
                    .die = *die};
    Dwarf_Word bit = found.offset * 8 + die_number(die, DW_AT_data_bit_offset, 0);
    if (dwarf_hasattr(die, DW_AT_bit_offset)) /* counted from the other end */
        bit += die_number(die, DW_AT_byte_size, found.type->size) * 8 -
               die_number(die, DW_AT_bit_offset, 0) - found.bits;
    found.offset = bit / 8;
    found.first_bit = bit % 8;
    return found;
}

static void add_inner(Dwarf_Die *die, member_list *out) {
    member outer = data_member(die, 0);
    if (outer.type->kind != TYPE_RECORD) return;
    const member_list *inner = type_members(outer.type);
    for (size_t i = 0; i < inner->count; i++) {
        member each = inner->items[i];
        each.offset += outer.offset;
        if (die_number(die, DW_AT_virtuality, 0))
            each = (member){.name = each.name,
                            .type = outer.type,
                            .base = location_of(die, DW_AT_data_member_location, NULL, 0)};
        LIST_PUSH(out, each);
    }
}

const member_list *type_members(const data_type *record) {
    known_type *self = find_type(record->id);
    if (self->has_members) return &self->members;
    OUTSIDE_THE_GAME;
    self->has_members = true;
    FOR_EACH_CHILD (die, &self->type.die) {
        int tag = dwarf_tag(&die);
        if (tag != DW_TAG_member && tag != DW_TAG_variable && tag != DW_TAG_subprogram) continue;
        const char *name = dwarf_diename(&die);
        if (tag != DW_TAG_member || dwarf_hasattr(&die, DW_AT_declaration)) {
            name_entry *entry = names_of_die(&die);
            if (name) LIST_PUSH(&self->members, (member){.name = name, .entry = entry});
        } else if (!name) {
            add_inner(&die, &self->members);
        } else if (!dwarf_hasattr(&die, DW_AT_artificial)) {
            member found = data_member(&die, 0);
            LIST_PUSH(&self->members, found);
        }
    }
    FOR_EACH_CHILD (die, &self->type.die)
        if (dwarf_tag(&die) == DW_TAG_inheritance) add_inner(&die, &self->members);
    for (size_t i = self->members.count; i-- > 0;) {
        const char *name = self->members.items[i].name;
        *table_put(&members_by_name, hash_add(hash_string(name), record->id), NULL) = (uint32_t)i;
    }
    return &self->members;
}

const member *type_member(const data_type *record, const char *name) {
    const member_list *members = type_members(record);
    const uint32_t *place = table_find(&members_by_name, hash_add(hash_string(name), record->id));
    return place ? &members->items[*place] : NULL;
}

bool type_base_offset(const data_type *record, const data_type *base, size_t *offset) {
    OUTSIDE_THE_GAME;
    *offset = 0;
    /* Each unit has its own copy of a type. */
    bool is_alike = record->kind == base->kind && record->size == base->size &&
                    strcmp(record->name ? record->name : "", base->name ? base->name : "") == 0;
    if (is_alike || record->kind != TYPE_RECORD) return is_alike;
    Dwarf_Die parent = record->die;
    FOR_EACH_CHILD (die, &parent) {
        if (dwarf_tag(&die) != DW_TAG_inheritance || die_number(&die, DW_AT_virtuality, 0) ||
            !type_base_offset(type_of(&die), base, offset))
            continue;
        *offset += die_number(&die, DW_AT_data_member_location, 0);
        return true;
    }
    return false;
}

/* The class that a vtable's symbol names, such as _ZTVN4game6PlayerE. Not one of a template. */
static const data_type *class_of_symbol(const char *mangled) {
    if (!starts_with(mangled, "_ZTV")) return NULL;
    mangled += strlen("_ZTV");
    mangled += *mangled == 'N';
    text path = {0};
    while (isdigit((unsigned char)*mangled)) {
        char *part;
        size_t length = strtoul(mangled, &part, 10);
        length = strnlen(part, length);
        if (!starts_with(part, "_GLOBAL__N")) text_printf(&path, "::%.*s", (int)length, part);
        mangled = part + length;
    }
    name_entry *entry = path.count && *mangled != 'I' ? lookup_name("", path.items) : NULL;
    LIST_FREE(&path);
    if (!entry || entry->kind != NAME_SCOPE || entry->is_ambiguous) return NULL;
    const data_type *type = type_with_id((uintptr_t)entry->die.addr);
    return type->kind == TYPE_RECORD ? type : NULL;
}

const data_type *type_with_vtable(uintptr_t vtable) {
    static LIST(const data_type *) classes;
    const uint32_t *place = table_find(&by_vtable, hash_add(0, vtable));
    if (place) return classes.items[*place];
    OUTSIDE_THE_GAME;
    const symbol *found = modules_symbol_at(vtable - 1); /* it may point just past the end */
    const data_type *type = found ? class_of_symbol(found->name) : NULL;
    *table_put(&by_vtable, hash_add(0, vtable), NULL) = (uint32_t)classes.count;
    LIST_PUSH(&classes, type);
    return type;
}
