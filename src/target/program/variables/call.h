/* Calls from Lua to the game's functions and methods, by the System V convention of x86-64. They
 * take and give what fits in a register: numbers, pointers, references and strings. */
#pragma once

#include <lua.h>

#include "target/program/variables/names.h"

/* Pushes a Lua function that calls the first overload of `function` that its arguments fit. */
void call_push(lua_State *lua, name_entry *function);
