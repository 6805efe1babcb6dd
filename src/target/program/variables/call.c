#include "target/program/variables/call.h"

#include <dwarf.h>
#include <lauxlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/table.h"
#include "target/program/variables/lookup.h"
#include "target/program/variables/proxy.h"

enum { WORD_REGISTERS = 6, REAL_REGISTERS = 8, MOST_ARGUMENTS = WORD_REGISTERS + REAL_REGISTERS };

typedef struct signature {
    uintptr_t code;
    const data_type *result, *parameters[MOST_ARGUMENTS];
    size_t count;
    bool is_method;
    const char *obstacle; /* why it cannot be called, or NULL */
} signature;

typedef LIST(signature) signature_list;

static bool fits_a_register(const data_type *type) {
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_REFERENCE && !type->is_standard &&
           type->size <= sizeof(uint64_t);
}

static signature signature_of(name_entry *function) {
    signature self = {.code = function->address, .result = type_of(&function->die)};
    size_t reals = 0;
    Dwarf_Die declared = function->die; /* a copy of a function may list its parameters otherwise */
    die_reference(&declared, DW_AT_abstract_origin, &declared);
    FOR_EACH_CHILD (die, &declared) {
        if (dwarf_tag(&die) == DW_TAG_unspecified_parameters &&
            dwarf_hasattr_integrate(&declared, DW_AT_prototyped))
            self.obstacle = "it takes any number of arguments";
        if (dwarf_tag(&die) != DW_TAG_formal_parameter) continue;
        const data_type *type = type_of(&die);
        reals += type->kind == TYPE_REAL;
        if (reals > REAL_REGISTERS || self.count + 1 - reals > WORD_REGISTERS) {
            self.obstacle = "it takes more arguments than there are registers";
            break;
        }
        if (!fits_a_register(type)) self.obstacle = "it takes a struct or a class by value";
        if (!self.count) self.is_method = dwarf_hasattr_integrate(&die, DW_AT_artificial);
        self.parameters[self.count++] = type;
    }
    if (dwarf_hasattr_integrate(&function->die, DW_AT_type) && !fits_a_register(self.result))
        self.obstacle = "it returns a struct or a class by value";
    return self;
}

/* An optimiser's copy, such as "load.constprop.0", may take other arguments than the source says.
 */
static bool is_as_written(name_entry *function) {
    const symbol *found = function->address ? modules_symbol_at(function->address) : NULL;
    return found && found->address == function->address && !strchr(found->name, '.') &&
           die_number(&function->die, DW_AT_calling_convention, DW_CC_normal) == DW_CC_normal;
}

static const signature_list *overloads_of(uintptr_t die_addr, const char **name) {
    static LIST(signature_list *) known;
    static table by_die;
    OUTSIDE_THE_GAME;
    Dwarf_Die die;
    name_entry *function = names_of_die(modules_die_at(die_addr, &die));
    *name = function->name;
    bool is_new;
    uint32_t *place = table_put(&by_die, hash_add(0, die_addr), &is_new);
    if (!is_new) return known.items[*place];
    *place = (uint32_t)known.count;
    signature_list *overloads = memory_new(1, sizeof *overloads);
    LIST_PUSH(&known, overloads);
    for (size_t i = 0; i < names.count; i++) {
        name_entry *each = names.items[i];
        if (strcmp(each->name, function->name) != 0 || !lookup_are_same(each, function) ||
            !is_as_written(each))
            continue;
        signature found = signature_of(each);
        LIST_PUSH(overloads, found);
    }
    return overloads;
}

typedef struct arguments {
    uint64_t words[WORD_REGISTERS];
    double reals[REAL_REGISTERS];        /* a float lies in the low half */
    uint64_t strings[WORD_REGISTERS][4]; /* std::strings, for references to them */
} arguments;

/* Returns 0, or the place of an argument that does not fit. */
static int load(lua_State *lua, const signature *function, arguments *out) {
    size_t words = 0, reals = 0;
    for (size_t i = 0; i < function->count; i++) {
        const data_type *type = function->parameters[i], *target = type_with_id(type->target);
        int index = 1 + (int)i, given = lua_type(lua, index);
        lvalue slot = {.type = type->id, .name = "the argument"};
        if (type->kind == TYPE_REAL) {
            if (given != LUA_TNUMBER) return index;
            slot.address = (uintptr_t)&out->reals[reals++];
            proxy_assign(lua, slot, index);
            continue;
        }
        uint64_t *word = &out->words[words], *string = out->strings[words++];
        if (type->kind == TYPE_BOOL || type->kind == TYPE_INTEGER) {
            bool is_whole = given == LUA_TNUMBER && scalar_of(lua_tonumber(lua, index)).is_whole;
            if (!is_whole && given != LUA_TBOOLEAN && !(given == LUA_TSTRING && type->is_enum))
                return index;
            slot.address = (uintptr_t)word;
            proxy_assign(lua, slot, index);
            scalar extended;
            if (value_get(&slot, &extended, &(struct error){0})) *word = (uint64_t)extended.whole;
        } else if (given == LUA_TSTRING && target->kind == TYPE_STRING && !target->is_libcxx) {
            OUTSIDE_THE_GAME;
            Dwarf_Die reference = type->die;
            if (!die_is_const(&reference)) return index; /* or the game might free Lua's bytes */
            string[0] = (uintptr_t)lua_tostring(lua, index);
            string[1] = string[2] = lua_rawlen(lua, index);
            *word = (uintptr_t)string;
        } else {
            bool needs_object = type->kind == TYPE_REFERENCE || (function->is_method && i == 0);
            if (!proxy_to_pointer(lua, index, target, word)) return index;
            if ((needs_object || *word) && target->size && !game_read(*word, &(char){0}, 1))
                return index;
        }
    }
    return 0;
}

static int run(lua_State *lua, const signature *function, const arguments *with, const char *name) {
    /* Such a struct comes back in rax and xmm0, so it holds a result of either kind. */
    typedef struct results {
        uint64_t word;
        double real;
    } results;
    typedef results any_function(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, double,
                                 double, double, double, double, double, double, double);
    const uint64_t *w = with->words;
    const double *r = with->reals;
    any_function *code = (any_function *)function->code; /* NOLINT(performance-no-int-to-ptr) */
    results got =
        code(w[0], w[1], w[2], w[3], w[4], w[5], r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7]);
    if (function->result->kind == TYPE_OPAQUE) return 0;
    void *result = function->result->kind == TYPE_REAL ? (void *)&got.real : (void *)&got.word;
    proxy_push(lua,
               (lvalue){.type = function->result->id, .address = (uintptr_t)result, .name = name});
    return 1;
}

static int call(lua_State *lua) {
    const char *name;
    const signature_list *overloads =
        overloads_of((uintptr_t)lua_tointeger(lua, lua_upvalueindex(1)), &name);
    if (!overloads->count)
        return luaL_error(lua,
                          "\"%s\" has been inlined or optimised away; build the program with "
                          "-O0",
                          name);
    int given = lua_gettop(lua), misfit = 0;
    const signature *nearest = overloads->items;
    for (const signature *each = overloads->items; each < overloads->items + overloads->count;
         each++) {
        if (each->obstacle || each->count != (size_t)given) continue;
        arguments with = {0};
        nearest = each;
        if (!(misfit = load(lua, each, &with))) return run(lua, each, &with, name);
    }
    if (nearest->obstacle)
        return luaL_error(lua, "\"%s\" cannot be called from Lua: %s", name, nearest->obstacle);
    int self = nearest->is_method;
    if (self && (misfit == 1 || !proxy_at(lua, 1)))
        return luaL_error(lua, "\"%s\" needs a valid object; call it as object:%s(...)", name,
                          name);
    if (misfit)
        return luaL_error(lua, "argument %d of \"%s\" is of the wrong type, or a bad pointer",
                          misfit - self, name);
    return luaL_error(lua, "\"%s\" takes %d argument%s, not %d", name, (int)nearest->count - self,
                      (int)nearest->count - self == 1 ? "" : "s", given - self);
}

void call_push(lua_State *lua, name_entry *function) {
    lua_pushinteger(lua, (lua_Integer)(uintptr_t)function->die.addr);
    lua_pushcclosure(lua, call, 1);
}
