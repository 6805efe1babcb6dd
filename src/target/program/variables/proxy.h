/* The game's values in Lua. A number, a bool or a string is copied. Anything else is a proxy: a
 * userdata that stands for the game's memory. These raise Lua's errors. */
#pragma once

#include <lua.h>

#include "target/program/variables/value.h"

void proxy_install(lua_State *lua);

void proxy_push(lua_State *lua, lvalue what);

/* Gives `to` the Lua value at `index`. */
void proxy_assign(lua_State *lua, lvalue to, int index);

/* What the Lua value at `index` stands for, or NULL if it is no proxy. */
const lvalue *proxy_at(lua_State *lua, int index);

/* Converts nil, a proxy or a string to a pointer to `target`, if it can be one. */
bool proxy_to_pointer(lua_State *lua, int index, const data_type *target, uintptr_t *out);

/* An Engine's `box`. */
int proxy_box(lua_State *lua);

_Noreturn void proxy_raise(lua_State *lua, const struct error *error);
