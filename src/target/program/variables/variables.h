/* A program's variables by name, from its debug information: foothold.scope, and parameters.
 *
 * This runs in the game's process, in its main thread, with agent_inside set. Lua runs on the
 * game's own stack, below the call that ends the frame, so the game's functions can be found by
 * unwinding from here. The Lua state is in every snapshot. This library's statics are in none, and
 * nor may anything be that they point to. */
#pragma once

#include <lua.h>

#include "target/target.h"

/* Before the program's constructors and `main`. `lines` are the changes of engine/tell.h. */
void variables_open(const char *lines);

/* Sets `scope` and `params` in the table on top of the stack, an Engine of engine/adapter.lua. */
void variables_install(lua_State *lua);

/* Gives the changed parameters their values again, since the game's own set-up may have assigned
 * them. It is called at the end of every frame, before the adapter runs. */
void variables_end_frame(void);

/* The variable that holds this byte. Called by the checker's side, while the game is paused. */
state_variable variables_name_at(const char *address);
