#include "target/program/variables/proxy.h"

#include <dwarf.h>
#include <lauxlib.h>
#include <string.h>

#include "target/program/variables/call.h"

enum { LONGEST_STRING = 1 << 24 };

/* Keys in Lua's registry. */
static const char metatable_key, strings_key;

void proxy_raise(lua_State *lua, const struct error *error) {
    luaL_error(lua, "%s", error->message);
    abort();
}

const lvalue *proxy_at(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TUSERDATA || !lua_getmetatable(lua, index)) return NULL;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &metatable_key);
    bool is_proxy = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 2);
    return is_proxy ? lua_touserdata(lua, index) : NULL;
}

/* Reading. */

static void push_proxy(lua_State *lua, const lvalue *what) {
    lvalue *copy = lua_newuserdatauv(lua, sizeof *copy, 0);
    *copy = *what;
    size_t padding = offsetof(lvalue, is_const) + sizeof copy->is_const; /* it is in snapshots */
    memset((char *)copy + padding, 0, offsetof(lvalue, pointee) - padding);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &metatable_key);
    lua_setmetatable(lua, -2);
}

/* One at a time, since nothing may lie beyond the string's end. */
static void push_characters(lua_State *lua, const lvalue *first, size_t most, bool ends_at_zero) {
    struct error error;
    luaL_Buffer buffer;
    luaL_buffinit(lua, &buffer);
    for (size_t i = 0; i < most && i < LONGEST_STRING; i++) {
        char character;
        if (!value_read(first, i, &character, 1, &error)) proxy_raise(lua, &error);
        if (ends_at_zero && !character) break;
        luaL_addchar(&buffer, character);
    }
    luaL_pushresult(&buffer);
}

typedef struct string_layout {
    lvalue characters;
    size_t length, capacity;
} string_layout;

/* In both libraries, a short string lies within the object. */
static string_layout read_string(lua_State *lua, const lvalue *string, const data_type *type) {
    struct error error;
    uintptr_t words[3];
    if (!value_read(string, 0, words, sizeof words, &error)) proxy_raise(lua, &error);
    lvalue at = {.address = words[0], .name = string->name, .is_const = string->is_const};
    if (!type->is_libcxx) {
        bool is_short = words[0] == string->address + 2 * sizeof *words;
        return (string_layout){at, words[1], is_short ? 2 * sizeof *words - 1 : words[2]};
    }
    bool is_long = words[0] & 1;
    at.address = is_long ? words[2] : string->address + 1;
    return (string_layout){at, is_long ? words[1] : (words[0] & 0xFF) / 2, 0};
}

static bool is_text(const data_type *type) {
    return type->kind == TYPE_ARRAY && type_with_id(type->target)->is_char;
}

void proxy_push(lua_State *lua, lvalue what) {
    struct error error;
    const data_type *type = type_with_id(what.type);
    scalar number;
    switch (type->kind) {
    case TYPE_BOOL:
    case TYPE_INTEGER:
    case TYPE_REAL:
        if (!value_get(&what, &number, &error)) proxy_raise(lua, &error);
        if (type->kind == TYPE_BOOL)
            lua_pushboolean(lua, number.whole != 0);
        else if (number.is_whole)
            lua_pushinteger(lua, number.whole);
        else
            lua_pushnumber(lua, number.real);
        return;
    case TYPE_POINTER:
    case TYPE_REFERENCE:
        if (!value_follow(&what, &what, &error)) proxy_raise(lua, &error);
        if (!what.address)
            lua_pushnil(lua);
        else if (type->kind == TYPE_REFERENCE)
            proxy_push(lua, what);
        else if (type_with_id(what.type)->is_char)
            push_characters(lua, &what, SIZE_MAX, true);
        else
            push_proxy(lua, &what);
        return;
    case TYPE_STRING: {
        string_layout string = read_string(lua, &what, type);
        push_characters(lua, &string.characters, string.length, false);
        return;
    }
    default:
        if (is_text(type) && !type->is_row)
            push_characters(lua, &what, type->count, true);
        else
            push_proxy(lua, &what);
    }
}

/* Assigning. */

bool proxy_to_pointer(lua_State *lua, int index, const data_type *target, uintptr_t *out) {
    *out = 0;
    if (lua_isnil(lua, index)) return true;
    if (lua_type(lua, index) == LUA_TSTRING && target->is_char) {
        /* The game may keep the pointer, so the string is never collected. */
        lua_rawgetp(lua, LUA_REGISTRYINDEX, &strings_key);
        lua_pushvalue(lua, index);
        if (lua_rawget(lua, -2) == LUA_TNIL) {
            lua_copy(lua, index, -1);
            lua_pushvalue(lua, index);
            lua_pushvalue(lua, index);
            lua_rawset(lua, -4);
        }
        *out = (uintptr_t)lua_tostring(lua, -1);
        lua_pop(lua, 2);
        return true;
    }
    const lvalue *from = proxy_at(lua, index);
    if (!from || from->scattered) return false;
    const data_type *type = type_with_id(from->type);
    size_t offset = 0;
    bool is_void = target->kind == TYPE_OPAQUE && !target->name;
    bool fits =
        is_void || type_base_offset(type, target, &offset) ||
        (type->kind == TYPE_ARRAY && type_base_offset(type_with_id(type->target), target, &offset));
    *out = from->address + offset;
    return fits;
}

static bool find_enumerator(const data_type *type, const char *name, scalar *out,
                            struct error *error) {
    OUTSIDE_THE_GAME;
    Dwarf_Die parent = type->die;
    FOR_EACH_CHILD (die, &parent) {
        if (!dwarf_diename(&die) || strcmp(dwarf_diename(&die), name) != 0) continue;
        *out = scalar_of((double)(int64_t)die_number(&die, DW_AT_const_value, 0));
        return true;
    }
    return FAIL(error, "the enum %s has no \"%s\"", type->name ? type->name : "here", name);
}

static bool assign_number(lua_State *lua, const lvalue *to, int index, struct error *error) {
    const data_type *type = type_with_id(to->type);
    scalar number = scalar_of(lua_tonumber(lua, index));
    if (lua_isinteger(lua, index)) {
        number = (scalar){true, lua_tointeger(lua, index), number.real};
    } else if (lua_isboolean(lua, index) && type->kind != TYPE_REAL) {
        number = scalar_of(lua_toboolean(lua, index));
    } else if (lua_type(lua, index) == LUA_TSTRING && type->is_enum) {
        if (!find_enumerator(type, lua_tostring(lua, index), &number, error)) return false;
    } else if (lua_type(lua, index) != LUA_TNUMBER) {
        return FAIL(error, "\"%s\" cannot be given a %s", to->name, luaL_typename(lua, index));
    }
    return value_set(to, number, error);
}

static bool assign_text(lua_State *lua, const lvalue *to, int index, struct error *error) {
    const data_type *type = type_with_id(to->type);
    size_t length;
    const char *characters = lua_tolstring(lua, index, &length);
    string_layout room = type->kind == TYPE_STRING
                             ? read_string(lua, to, type)
                             : (string_layout){.characters = *to, .capacity = type->count - 1};
    if (type->is_libcxx)
        return FAIL(error, "\"%s\", a string of libc++, can only be read", to->name);
    if (length > room.capacity)
        return FAIL(error, "\"%s\" has room for %zu characters, not %zu", to->name, room.capacity,
                    length);
    return value_write(&room.characters, 0, characters, length + 1, error) &&
           (type->kind != TYPE_STRING ||
            value_write(to, sizeof(void *), &length, sizeof length, error));
}

static void assign_part(lua_State *lua, const lvalue *whole, int key, int index);

void proxy_assign(lua_State *lua, lvalue to, int index) {
    struct error error;
    const data_type *type = type_with_id(to.type);
    const lvalue *from = proxy_at(lua, index);
    uintptr_t pointer;
    size_t offset;
    bool ok = true;
    if (type->kind == TYPE_BOOL || type->kind == TYPE_INTEGER || type->kind == TYPE_REAL) {
        ok = assign_number(lua, &to, index, &error);
    } else if (type->kind == TYPE_REFERENCE) {
        ok = value_follow(&to, &to, &error);
        if (ok) proxy_assign(lua, to, index);
    } else if (type->kind == TYPE_POINTER && !type->is_standard &&
               proxy_to_pointer(lua, index, type_with_id(type->target), &pointer)) {
        ok = value_write(&to, 0, &pointer, sizeof pointer, &error);
    } else if (lua_type(lua, index) == LUA_TSTRING &&
               (type->kind == TYPE_STRING || is_text(type))) {
        ok = assign_text(lua, &to, index, &error);
    } else if (lua_istable(lua, index) && (type->kind == TYPE_RECORD || type->kind == TYPE_ARRAY)) {
        luaL_checkstack(lua, LUA_MINSTACK, NULL);
        for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1))
            assign_part(lua, &to, lua_gettop(lua) - 1, lua_gettop(lua));
    } else if (from && type->kind == TYPE_RECORD && !type->is_standard &&
               type_base_offset(type_with_id(from->type), type, &offset)) {
        /* Member by member, so that nothing which owns memory is merely copied. */
        const member_list *members = type_members(type);
        lvalue source = *from;
        source.address += offset;
        luaL_checkstack(lua, LUA_MINSTACK, NULL);
        for (const member *each = members->items; each < members->items + members->count; each++) {
            if (!each->type || each->base.count) continue;
            proxy_push(lua, value_of_member(&source, each));
            proxy_assign(lua, value_of_member(&to, each), lua_gettop(lua));
            lua_pop(lua, 1);
        }
    } else {
        ok = FAIL(&error, "\"%s\" cannot be given %s", to.name,
                  from ? from->name : lua_pushfstring(lua, "a %s", luaL_typename(lua, index)));
    }
    if (!ok) proxy_raise(lua, &error);
}

/* The metamethods. */

/* The part of `whole` that the key at `key` names. For a method, it is the object, and `*method`
 * is set. */
static lvalue part_of(lua_State *lua, const lvalue *whole, int key, name_entry **method) {
    struct error error;
    lvalue part = *whole;
    const member *field;
    *method = NULL;
    if (lua_type(lua, key) != LUA_TSTRING) {
        int is_whole;
        lua_Integer index = lua_tointegerx(lua, key, &is_whole);
        if (!is_whole)
            luaL_error(lua, "an index into \"%s\" must be a whole number, not %s", whole->name,
                       luaL_tolstring(lua, key, NULL));
        if (!value_item(whole, index, &part, &error)) proxy_raise(lua, &error);
        return part;
    }
    const char *name = lua_tostring(lua, key), *path = name + strcspn(name, ".[");
    if (*path) {
        if (!value_walk(&part, path == name ? name : lua_pushfstring(lua, ".%s", name), &error))
            proxy_raise(lua, &error);
        if (path != name) lua_pop(lua, 1);
        return part;
    }
    if (!value_member(&part, name, &field, &error)) proxy_raise(lua, &error);
    if (field->type) return value_of_member(&part, field);
    if (!field->entry)
        luaL_error(lua,
                   "\"%s\" is declared, but the compiler has inlined it or left it out; build "
                   "the program with -O0",
                   name);
    if (field->entry->kind != NAME_FUNCTION) return value_of_global(field->entry);
    *method = field->entry;
    return part;
}

static void assign_part(lua_State *lua, const lvalue *whole, int key, int index) {
    name_entry *method;
    lvalue part = part_of(lua, whole, key, &method);
    if (method) luaL_error(lua, "\"%s\" is a function", method->name);
    proxy_assign(lua, part, index);
}

static int get(lua_State *lua) {
    name_entry *method;
    lvalue part = part_of(lua, lua_touserdata(lua, 1), 2, &method);
    if (method)
        call_push(lua, method);
    else
        proxy_push(lua, part);
    return 1;
}

static int set(lua_State *lua) {
    assign_part(lua, lua_touserdata(lua, 1), 2, 3);
    return 0;
}

static size_t count_of(lua_State *lua, const lvalue *list) {
    struct error error;
    size_t count;
    if (!value_count(list, &count, &error)) proxy_raise(lua, &error);
    if (count == UNKNOWN_COUNT) luaL_error(lua, "\"%s\" is no array of a known length", list->name);
    return count;
}

static int length(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)count_of(lua, lua_touserdata(lua, 1)));
    return 1;
}

/* Its upvalues are the proxy and the place that comes next. */
static int next_part(lua_State *lua) {
    const lvalue *whole = lua_touserdata(lua, lua_upvalueindex(1));
    const data_type *type = type_with_id(whole->type);
    size_t place = (size_t)lua_tointeger(lua, lua_upvalueindex(2));
    if (type->kind == TYPE_RECORD) {
        const member_list *members = type_members(type);
        while (place < members->count && !members->items[place].type) place++;
        if (place == members->count) return 0;
        lua_pushstring(lua, members->items[place].name);
    } else {
        if (place >= count_of(lua, whole)) return 0;
        lua_pushinteger(lua, (lua_Integer)place);
    }
    lua_pushinteger(lua, (lua_Integer)place + 1);
    lua_replace(lua, lua_upvalueindex(2));
    lua_pushvalue(lua, -1);
    lua_gettable(lua, lua_upvalueindex(1));
    return 2;
}

static int pairs(lua_State *lua) {
    const lvalue *whole = lua_touserdata(lua, 1);
    const data_type *type = type_with_id(whole->type);
    if (type->kind == TYPE_RECORD && type->is_standard)
        luaL_error(lua, "\"%s\" is a std::%s, whose items cannot be listed", whole->name,
                   type->name);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_part, 2);
    return 1;
}

static int equals(lua_State *lua) {
    const lvalue *one = proxy_at(lua, 1), *other = proxy_at(lua, 2);
    lua_pushboolean(lua, one && other && one->address == other->address &&
                             one->scattered == other->scattered);
    return 1;
}

static int to_string(lua_State *lua) {
    const lvalue *self = lua_touserdata(lua, 1);
    const data_type *type = type_with_id(self->type);
    if (is_text(type))
        push_characters(lua, self, type->count, true);
    else if (type->kind == TYPE_STRING)
        proxy_push(lua, *self);
    else
        lua_pushstring(lua, type->name ? type->name : self->name);
    return 1;
}

int proxy_box(lua_State *lua) {
    static const char *const parts[][2] = {{"x", "x"}, {"y", "y"}, {"w", "width"}, {"h", "height"}};
    const lvalue *box = proxy_at(lua, 1);
    const data_type *type = box ? type_with_id(box->type) : NULL;
    if (!type || type->kind != TYPE_RECORD) return 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *name = parts[i][type_member(type, parts[i][0]) ? 0 : 1];
        if (!type_member(type, name)) return 0;
        lua_getfield(lua, 1, name);
    }
    return COUNT_OF(parts);
}

void proxy_install(lua_State *lua) {
    static const luaL_Reg methods[] = {
        {"__index", get}, {"__newindex", set},       {"__len", length}, {"__pairs", pairs},
        {"__eq", equals}, {"__tostring", to_string}, {NULL, NULL}};
    luaL_newlib(lua, methods);
    lua_pushliteral(lua, "struct or array");
    lua_setfield(lua, -2, "__name");
    lua_pushboolean(lua, false); /* so that the methods are called with nothing but a proxy */
    lua_setfield(lua, -2, "__metatable");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &metatable_key);
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &strings_key);
}
