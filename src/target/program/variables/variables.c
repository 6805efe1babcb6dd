/* foothold.scope. A scope is a userdata that holds only its name, and looks everything up anew. */
#include "target/program/variables/variables.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

#include "target/program/variables/call.h"
#include "target/program/variables/lookup.h"
#include "target/program/variables/params.h"
#include "target/program/variables/proxy.h"

typedef struct scope {
    bool is_function;
    char name[];
} scope;

static const char metatable_key;

static void push_scope(lua_State *lua, const char *name, bool is_function) {
    size_t size = strlen(name) + 1;
    scope *self = lua_newuserdatauv(lua, sizeof *self + size, 0);
    self->is_function = is_function;
    memcpy(self->name, name, size);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &metatable_key);
    lua_setmetatable(lua, -2);
}

static void explain(const scope *self, const char *name, const local_scope *call,
                    struct error *error) {
    OUTSIDE_THE_GAME;
    if (self->is_function && !call) {
        error_set(error,
                  "%s has no static \"%s\", and its locals exist only while it runs; a frame ends "
                  "within:",
                  self->name, name);
        stack_list_functions(error);
        return;
    }
    string_list locals = {0};
    for (size_t i = 0; call && i < call->count; i++) string_list_add(&locals, call->items[i].name);
    lookup_explain(self->name, name, &locals, error);
    string_list_free(&locals);
}

/* Gives NULL and sets `*out` for a variable, or else the entry of a function or a scope. */
static name_entry *look_up(lua_State *lua, const scope *self, const char *name, lvalue *out) {
    local_scope call;
    bool is_running = self->is_function && stack_find_function(self->name, NULL, &call);
    const local *found = NULL;
    for (size_t i = 0; is_running && !found && i < call.count; i++)
        if (strcmp(call.items[i].name, name) == 0) found = &call.items[i];
    /* The copy of a function that is running may not say where its statics are. */
    name_entry *entry = found && found->where.count ? NULL : lookup_name(self->name, name);
    if (entry && entry->kind >= NAME_SCOPE) return entry;
    if (!entry && !found) {
        struct error error;
        explain(self, name, is_running ? &call : NULL, &error);
        proxy_raise(lua, &error);
    }
    *out = entry ? value_of_global(entry) : value_of_local(found, &call.frame);
    return NULL;
}

/* The same for a metamethod's key, which may go on as a path: "tiles[3]". */
static name_entry *look_up_key(lua_State *lua, lvalue *out) {
    const scope *self = lua_touserdata(lua, 1);
    const char *key = luaL_checkstring(lua, 2), *path = key + strcspn(key, ".[");
    if (!*path) return look_up(lua, self, key, out);
    struct error error;
    if (look_up(lua, self, lua_pushlstring(lua, key, (size_t)(path - key)), out))
        luaL_error(lua, "\"%s\" does not begin with a variable", key);
    if (!value_walk(out, path, &error)) proxy_raise(lua, &error);
    return NULL;
}

static int get(lua_State *lua) {
    lvalue found;
    name_entry *entry = look_up_key(lua, &found);
    if (!entry)
        proxy_push(lua, found);
    else if (entry->kind == NAME_FUNCTION)
        call_push(lua, entry);
    else
        push_scope(lua, names_qualified(entry), false);
    return 1;
}

static int set(lua_State *lua) {
    lvalue found;
    name_entry *entry = look_up_key(lua, &found);
    if (entry) return luaL_error(lua, "\"%s\" is no variable", entry->name);
    proxy_assign(lua, found, 3);
    return 0;
}

static int open_scope(lua_State *lua) {
    const char *name = luaL_optstring(lua, 1, "");
    struct error error;
    bool is_function;
    if (!lookup_check_scope(name, &is_function, &error)) proxy_raise(lua, &error);
    push_scope(lua, name, is_function);
    return 1;
}

void variables_install(lua_State *lua) {
    static const luaL_Reg methods[] = {{"__index", get}, {"__newindex", set}, {NULL, NULL}};
    static const luaL_Reg engine[] = {
        {"scope", open_scope}, {"params", params_list}, {"box", proxy_box}, {NULL, NULL}};
    names_update();
    proxy_install(lua);
    luaL_newlib(lua, methods);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &metatable_key);
    luaL_setfuncs(lua, engine, 0);
}

state_variable variables_name_at(const char *address) {
    OUTSIDE_THE_GAME;
    for (size_t i = 0; i < names.count; i++) {
        name_entry *entry = names.items[i];
        if (entry->kind != NAME_VARIABLE || !entry->address ||
            (uintptr_t)address - entry->address >= type_of(&entry->die)->size)
            continue;
        state_variable found = {.id = (uint32_t)i + 1};
        snprintf(found.name, sizeof found.name, "`%s`", names_qualified(entry));
        return found;
    }
    return (state_variable){.name = "a value in the program's memory"};
}
