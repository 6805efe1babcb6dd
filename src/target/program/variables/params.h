/* The numbers that a program is tuned by. A parameter's name is the way to it from a global, a
 * static or a local of main: "gravity", "player.c:speed", "world.hero.jump", "main::hero.jump".
 * settings.c follows that way to set it. */
#pragma once

#include <lua.h>

#define LOCAL_OF_MAIN "main::"

/* An Engine's `params`. The defaults are the values that the game has now. */
int params_list(lua_State *lua);
