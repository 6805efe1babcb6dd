/* Stands in for the agent and the adapter. The Lua file that SCRIPT names runs as a coroutine, up
 * to its next step() at each end_frame, and CHANGES has the settings. Its end is the program's. */
#include <lauxlib.h>
#include <lualib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "agent/agent.h"
#include "agent/signals.h"
#include "agent/stop.h"
#include "target/program/platform.h"
#include "target/program/variables/variables.h"

_Thread_local bool agent_inside;
bool (*signals_trapped)(void *context);
bool program_is_playing;

game_status *stop_status(void) {
    return NULL;
}

bool agent_can_resume(const void *thread) {
    (void)thread;
    return false;
}

void agent_resume(const void *thread) {
    (void)thread;
}

void stop_refused(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    exit(2);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)info;
    if (number == SIGTRAP && signals_trapped && signals_trapped(context)) return;
    crash_abandon_unwinding();
    abort();
}

static const char prelude[] =
    "local engine = ...\n"
    "scope, params, box, step = engine.scope, engine.params, engine.box, coroutine.yield\n"
    "function is(found, wanted)\n"
    "  if found ~= wanted then error(('%s, not %s'):format(found, wanted), 2) end\n"
    "end\n"
    "function fails(words, action)\n"
    "  local ok, why = pcall(action)\n"
    "  if ok or not why:find(words, 1, true) then error('it gave: ' .. tostring(why), 2) end\n"
    "end\n"
    "local script = coroutine.wrap(function() dofile(os.getenv('SCRIPT')) return true end)\n"
    "return function() return script() end\n";

static int begin_play(lua_State *lua) {
    (void)lua;
    program_is_playing = true;
    return 0;
}

/* Whatever the calls above do, Lua must always allocate in the game's heap. */
static void *allocate(void *unused, void *block, size_t had, size_t size) {
    (void)unused, (void)had;
    if (!agent_inside) abort();
    if (size) return realloc(block, size);
    free(block);
    return NULL;
}

__attribute__((visibility("default"))) void end_frame(void);

void end_frame(void) {
    static lua_State *lua;
    variables_end_frame();
    if (!lua) {
        lua = lua_newstate(allocate, NULL);
        luaL_openlibs(lua);
        lua_register(lua, "play", begin_play);
        luaL_loadstring(lua, prelude);
        lua_newtable(lua);
        variables_install(lua);
        lua_call(lua, 1, 1);
    }
    lua_pushvalue(lua, 1);
    if (lua_pcall(lua, 0, 1, 0) != LUA_OK) stop_refused("%s\n", lua_tostring(lua, -1));
    if (lua_toboolean(lua, -1)) exit(0);
    lua_pop(lua, 1);
}

__attribute__((constructor)) static void take_over(void) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
    agent_inside = true;
    variables_open(getenv("CHANGES"));
}
