#include "target/program/variables/value.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/number.h"
#include "base/suggest.h"
#include "base/table.h"

enum { LONGEST_NAME = 255 };

lvalue value_of_global(name_entry *variable) {
    static LIST(lvalue) known;
    static table by_entry;
    const uint32_t *place = table_find(&by_entry, hash_add(0, (uintptr_t)variable));
    if (place) return known.items[*place];
    OUTSIDE_THE_GAME;
    bool is_enumerator = variable->kind == NAME_ENUMERATOR;
    lvalue found = {.type = is_enumerator ? (uintptr_t)variable->parent->die.addr
                                          : type_of(&variable->die)->id,
                    .address = variable->address,
                    .scattered = variable->address ? 0 : (uintptr_t)variable->die.addr,
                    .name = variable->name,
                    .is_const = is_enumerator || die_is_const(&variable->die)};
    *table_put(&by_entry, hash_add(0, (uintptr_t)variable), NULL) = (uint32_t)known.count;
    LIST_PUSH(&known, found);
    return found;
}

lvalue value_of_local(const local *variable, const stack_frame *frame) {
    uintptr_t address = location_address(&variable->where, frame, 0);
    return (lvalue){.type = variable->type->id,
                    .address = address,
                    .scattered = address ? 0 : (uintptr_t)variable->die.addr,
                    .name = variable->name,
                    .is_const = variable->is_const};
}

/* Bytes. */

static bool is_gone(const lvalue *self, struct error *error) {
    return FAIL(error,
                "\"%s\" has been optimised away; build the program with -O0, or declare the "
                "variable volatile",
                self->name);
}

static bool is_astray(const lvalue *self, struct error *error) {
    return FAIL(error,
                "\"%s\" is at %#" PRIxPTR ", where there is no such memory; a pointer on the way "
                "to it is not valid at this time",
                self->name, self->address);
}

static bool find_pieces(const lvalue *self, piece_list *pieces, struct error *error) {
    const name_entry *global = names_with_die(self->scattered);
    local_scope scope;
    if (global)
        location_evaluate(&global->where, NULL, 0, pieces);
    else if (stack_find_local(self->scattered, &scope))
        location_evaluate(&scope.items->where, &scope.frame, 0, pieces);
    else
        return FAIL(error, "\"%s\" is a local that is no longer in scope", self->name);
    return true;
}

static bool transfer_pieces(const lvalue *self, size_t offset, char *bytes, size_t size,
                            bool writes, struct error *error) {
    piece_list pieces;
    if (!find_pieces(self, &pieces, error)) return false;
    offset += self->address;
    for (const piece *each = pieces.items; size && each < pieces.items + pieces.count; each++) {
        if (offset >= each->size) {
            offset -= each->size;
            continue;
        }
        size_t part = size < each->size - offset ? size : each->size - offset;
        bool is_word = each->kind == PIECE_COMPUTED || each->kind == PIECE_REGISTER;
        bool is_stored = each->kind == PIECE_MEMORY || each->kind == PIECE_REGISTER;
        if (each->kind == PIECE_GONE || (is_word && offset + part > sizeof each->at) ||
            (writes && !is_stored))
            break;
        uintptr_t at = (each->kind == PIECE_COMPUTED ? (uintptr_t)&each->at : each->at) + offset;
        if (!(writes ? game_write(at, bytes, part) : game_read(at, bytes, part))) break;
        bytes += part;
        size -= part;
        offset = 0;
    }
    return !size || is_gone(self, error);
}

bool value_read(const lvalue *self, size_t offset, void *out, size_t size, struct error *error) {
    if (self->scattered) return transfer_pieces(self, offset, out, size, false, error);
    return game_read(self->address + offset, out, size) || is_astray(self, error);
}

bool value_write(const lvalue *self, size_t offset, const void *bytes, size_t size,
                 struct error *error) {
    if (self->is_const)
        return FAIL(error, "\"%s\" is const, so its value is compiled into the code that uses it",
                    self->name);
    if (self->scattered) return transfer_pieces(self, offset, (char *)bytes, size, true, error);
    return game_write(self->address + offset, bytes, size) || is_astray(self, error);
}

/* Numbers. */

scalar scalar_of(double number) {
    bool is_whole = fabs(number) < 0x1p63 && number == floor(number);
    return (scalar){is_whole, is_whole ? (int64_t)number : 0, number};
}

typedef union any_number {
    float narrow;
    double wide;
    long double widest;
    __extension__ unsigned __int128 bits; /* a bit-field may reach into a ninth byte */
} any_number;

static size_t bytes_of(const lvalue *self, const data_type *type) {
    return self->bits ? (self->first_bit + self->bits + 7u) / 8 : type->size;
}

static uint64_t mask_of(const lvalue *self, const data_type *type) {
    size_t bits = self->bits ? self->bits : type->size * 8;
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

bool value_get(const lvalue *self, scalar *out, struct error *error) {
    const data_type *type = type_with_id(self->type);
    any_number raw = {.bits = 0};
    if (!value_read(self, 0, &raw, bytes_of(self, type), error)) return false;
    if (type->kind == TYPE_REAL) {
        *out = (scalar){.real = type->size == sizeof(float)    ? raw.narrow
                                : type->size == sizeof(double) ? raw.wide
                                                               : (double)raw.widest};
        return true;
    }
    uint64_t mask = mask_of(self, type), bits = (uint64_t)(raw.bits >> self->first_bit) & mask;
    if (type->is_signed && bits > mask / 2) bits |= ~mask;
    *out = (scalar){true, (int64_t)bits, type->is_signed ? (double)(int64_t)bits : (double)bits};
    return true;
}

bool value_set(const lvalue *self, scalar number, struct error *error) {
    const data_type *type = type_with_id(self->type);
    any_number raw = {.bits = 0};
    if (type->kind == TYPE_REAL) {
        if (type->size == sizeof(float) && isfinite(number.real) && fabs(number.real) > FLT_MAX)
            return FAIL(error, "\"%s\" is a float, which cannot hold %g", self->name, number.real);
        if (type->size == sizeof(float))
            raw.narrow = (float)number.real;
        else if (type->size == sizeof(double))
            raw.wide = number.real;
        else
            raw.widest = number.real;
        return value_write(self, 0, &raw, type->size, error);
    }
    uint64_t mask = mask_of(self, type);
    uint64_t most = type->kind == TYPE_BOOL ? 1 : type->is_signed ? mask / 2 : mask;
    int64_t least = type->is_signed ? -(int64_t)most - 1 : 0;
    bool fits = number.whole < 0 ? number.whole >= least : (uint64_t)number.whole <= most;
    if (!number.is_whole || !(fits || most == UINT64_MAX)) /* Lua has no unsigned integers */
        return FAIL(error, "\"%s\" holds a whole number from %" PRId64 " to %" PRIu64 ", not %s",
                    self->name, least, most, number_exact(number.real).digits);
    if (self->bits && !value_read(self, 0, &raw, bytes_of(self, type), error)) return false;
    any_number field = {.bits = mask}, wanted = {.bits = (uint64_t)number.whole & mask};
    raw.bits = (raw.bits & ~(field.bits << self->first_bit)) | wanted.bits << self->first_bit;
    return value_write(self, 0, &raw, bytes_of(self, type), error);
}

/* From one value to another. */

static bool lacks_member(const lvalue *object, const data_type *type, const char *name,
                         struct error *error) {
    OUTSIDE_THE_GAME;
    if (type->kind == TYPE_OPAQUE)
        return FAIL(error,
                    "\"%s\" has no known members: no file that was compiled with -g defines its "
                    "type, %s (with clang, try -fstandalone-debug)",
                    object->name, type->name ? type->name : "void");
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)
        return FAIL(error, "\"%s\" has no member \"%s\"; its items are [0] to [#%s - 1]",
                    object->name, name, object->name);
    error_set(error, "\"%s\" has no member \"%s\"", object->name, name);
    if (type->kind != TYPE_RECORD) return false;
    const member_list *members = type_members(type);
    const char **known = memory_new(members->count + 1, sizeof *known);
    for (size_t i = 0; i < members->count; i++) known[i] = members->items[i].name;
    const char *nearest = suggest_nearest(name, known, members->count);
    if (nearest) error_set(error, "%s; did you mean \"%s\"?", error->message, nearest);
    free((void *)known);
    return false;
}

bool value_member(lvalue *object, const char *name, const member **found, struct error *error) {
    for (;;) {
        const data_type *type = type_with_id(object->type);
        *found = type->kind == TYPE_RECORD ? type_member(type, name) : NULL;
        if (!*found) return lacks_member(object, type, name, error);
        if (!(*found)->base.count) return true;
        if (object->scattered) return is_gone(object, error);
        uintptr_t base =
            location_address(&(*found)->base, NULL, object->address + (*found)->offset);
        if (!base) return is_astray(object, error);
        object->address = base;
        object->type = (*found)->type->id;
    }
}

lvalue value_of_member(const lvalue *object, const member *field) {
    return (lvalue){.type = field->type->id,
                    .address = object->address + field->offset,
                    .scattered = object->scattered,
                    .name = field->name,
                    .first_bit = field->first_bit,
                    .bits = field->bits,
                    .is_const = object->is_const || field->is_const};
}

bool value_count(const lvalue *list, size_t *count, struct error *error) {
    const data_type *type = type_with_id(list->type);
    *count = type->kind == TYPE_ARRAY ? type->count : UNKNOWN_COUNT;
    if (type->kind != TYPE_VECTOR) return true;
    uintptr_t ends[2];
    size_t size = type_with_id(type->target)->size;
    if (!value_read(list, 0, ends, sizeof ends, error)) return false;
    if (!size || ends[1] < ends[0] || (ends[1] - ends[0]) % size)
        return FAIL(error, "the vector \"%s\" is not valid at this time", list->name);
    *count = (ends[1] - ends[0]) / size;
    return true;
}

bool value_item(const lvalue *list, int64_t index, lvalue *out, struct error *error) {
    const data_type *type = type_with_id(list->type);
    bool is_list = type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
    if (!is_list && !list->pointee) return FAIL(error, "\"%s\" is no array", list->name);
    size_t count;
    if (!value_count(list, &count, error)) return false;
    if (count == 0)
        return FAIL(error, "\"%s\" is empty, so it has no [%" PRId64 "]", list->name, index);
    if (count != UNKNOWN_COUNT && (uint64_t)index >= count)
        return FAIL(error, "\"%s\" has no [%" PRId64 "], only [0] to [%zu]%s", list->name, index,
                    count - 1, (uint64_t)index == count ? "; use pairs, and not ipairs" : "");
    lvalue item = {.type = is_list ? type->target : list->pointee,
                   .address = list->address,
                   .scattered = list->scattered,
                   .name = list->name,
                   .is_const = list->is_const && type->kind != TYPE_VECTOR};
    if (!is_list && index == 0) item.type = list->type;
    if (type->kind == TYPE_VECTOR) {
        item.scattered = 0;
        if (!value_read(list, 0, &item.address, sizeof item.address, error)) return false;
    }
    size_t size = type_with_id(item.type)->size;
    if (!size) return FAIL(error, "the size of an item of \"%s\" is not known", list->name);
    item.address += (uint64_t)index * size;
    *out = item;
    return true;
}

bool value_follow(const lvalue *pointer, lvalue *out, struct error *error) {
    const data_type *type = type_with_id(pointer->type), *target = type_with_id(type->target);
    lvalue found = {.type = target->id, .name = pointer->name};
    if (type->kind == TYPE_POINTER) found.pointee = target->id;
    if (!value_read(pointer, 0, &found.address, sizeof found.address, error)) return false;
    uintptr_t vtable, to_top;
    const data_type *real;
    if (found.address && target->has_vtable && game_read(found.address, &vtable, sizeof vtable) &&
        (real = type_with_vtable(vtable)) &&
        game_read(vtable - 2 * sizeof vtable, &to_top, sizeof to_top)) {
        found.type = real->id;
        found.address += to_top;
    }
    *out = found;
    return true;
}

bool value_walk(lvalue *at, const char *path, struct error *error) {
    while (*path) {
        type_kind kind = type_with_id(at->type)->kind;
        if (kind == TYPE_POINTER || kind == TYPE_REFERENCE) {
            if (!value_follow(at, at, error)) return false;
            if (!at->address) return FAIL(error, "\"%s\" is a null pointer", at->name);
        }
        size_t length = strcspn(path + 1, ".[");
        char step[LONGEST_NAME + 1] = "", *end;
        if (length <= LONGEST_NAME) memcpy(step, path + 1, length);
        int64_t index = strtoll(step, &end, 10);
        const member *field;
        if (*path == '.') {
            if (!value_member(at, step, &field, error)) return false;
            /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it was found. */
            if (!field->type) return FAIL(error, "\"%s\" is static, or a method", step);
            *at = value_of_member(at, field);
        } else if (end == step || strcmp(end, "]") != 0) {
            return FAIL(error, "\"[%s\" is no index", step);
        } else if (!value_item(at, index, at, error)) {
            return false;
        }
        path += 1 + length;
    }
    return true;
}
