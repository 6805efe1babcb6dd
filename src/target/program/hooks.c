/* What foothold-program.so adds to the host: a Lua of its own, which runs engine/adapter.lua at the
 * end of each of the game's frames. Its heap is the game's, so snapshots hold it. */
#include <errno.h>
#include <lauxlib.h>
#include <lualib.h>
#include <string.h>

#include "agent/whole.h"
#include "target/engine/host.h"
#include "target/program/glfw/glfw.h"
#include "target/program/glue.h"
#include "target/program/pace.h"
#include "target/program/picture.h"
#include "target/program/sdl/sdl.h"
#include "target/program/variables/variables.h"

/* A loop that looks for input so often, or for so long, is not going to present a frame. One that
 * spins until a frame is due reads the clock a few thousand times. */
enum { MOST_POLLS = 20000 };
static const double most_polling_seconds = 0.25;

/* On Lua's stack. */
enum { AT_ENGINE = 1, AT_ADAPTER };

bool program_is_hosted, program_is_playing, program_in_window, program_wants_shapes;

FILE *lua_stdin, *lua_stdout, *lua_stderr; /* see CMakeLists.txt */

static lua_State *lua;
static const platform *current;
static bool has_vsync;
static pace own;

/* In every snapshot. */
static struct polling {
    unsigned count;
    double since;
    bool has_gone_on; /* the last frame was ended for it */
} * polling;

/* The Engine of adapter.lua. */

static int tell(lua_State *in) {
    double numbers[VIEW_NUMBERS];
    size_t count = lua_istable(in, 2) ? lua_rawlen(in, 2) : 0;
    luaL_argcheck(in, count <= VIEW_NUMBERS, 2, "too many numbers");
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(in, 2, (lua_Integer)i + 1);
        numbers[i] = lua_tonumber(in, -1);
        lua_pop(in, 1);
    }
    const char *verb = luaL_checkstring(in, 1);
    if (!program_is_playing && strcmp(verb, "game") == 0 && count) own.hz = numbers[GAME_TICK_HZ];
    program_is_playing = program_is_playing || strcmp(verb, "view") == 0;
    lua_pushstring(in, foothold_tell(verb, numbers, count, lua_tostring(in, 3)));
    return 1;
}

static int run(lua_State *in) {
    const char *file = luaL_checkstring(in, 1), *source = embedded_find(program_glue, file);
    const char *chunk = lua_pushfstring(in, "@foothold/%s", file);
    if (luaL_loadbuffer(in, source, strlen(source), chunk) != LUA_OK) return lua_error(in);
    lua_replace(in, 1);
    lua_pop(in, 1);
    lua_call(in, lua_gettop(in) - 1, 1);
    return 1;
}

static int find_key(lua_State *in) {
    const key *found = key_named(luaL_checkstring(in, 1));
    if (found) lua_pushinteger(in, found - keys);
    return found != NULL;
}

static int key_names(lua_State *in) {
    lua_newtable(in);
    for (int i = 0; keys[i].name; i++) {
        lua_pushstring(in, keys[i].name);
        lua_rawseti(in, -2, i + 1);
    }
    return 1;
}

static int send_key(lua_State *in) {
    current->send_key(&keys[luaL_checkinteger(in, 1)], lua_toboolean(in, 2));
    return 0;
}

static int send_mouse(lua_State *in) {
    current->send_mouse((int)luaL_checkinteger(in, 1), (int)luaL_checkinteger(in, 2),
                        lua_toboolean(in, 3));
    return 0;
}

static fh_box box_at(lua_State *in, int index) {
    static const char *const names[] = {"x", "y", "w", "h"};
    double parts[4] = {0};
    for (size_t i = 0; i < COUNT_OF(parts) && lua_istable(in, index); i++) {
        lua_getfield(in, index, names[i]);
        parts[i] = lua_tonumber(in, -1);
        lua_pop(in, 1);
    }
    return (fh_box){parts[0], parts[1], parts[2], parts[3]};
}

static int look(lua_State *in) {
    (void)in;
    program_wants_shapes = true;
    if (current->look) current->look();
    return 0;
}

static int draw(lua_State *in) {
    program_wants_shapes = false;
    picture_tell(current, box_at(in, 2), box_at(in, 3));
    return 0;
}

static int show(lua_State *in) {
    current->show(luaL_checkstring(in, 2));
    return 0;
}

static int name(lua_State *in) {
    lua_pushstring(in, program_invocation_short_name);
    return 1;
}

static void call(int arguments, int results) {
    if (lua_pcall(lua, arguments, results, 0) != LUA_OK)
        stop_refused("the adapter failed: %s", luaL_tolstring(lua, -1, NULL));
}

static void open_lua(void) {
    static const luaL_Reg engine[] = {{"tell", tell},
                                      {"name", name},
                                      {"find_key", find_key},
                                      {"key_names", key_names},
                                      {"send_key", send_key},
                                      {"send_mouse", send_mouse},
                                      {"look", look},
                                      {"draw", draw},
                                      {"show", show},
                                      {"run", run},
                                      {NULL, NULL}};
    lua_stdin = stdin;
    lua_stdout = stdout;
    lua_stderr = stderr;
    if (!(lua = luaL_newstate())) memory_exhausted();
    luaL_openlibs(lua);
    /* A full collection writes to every page of Lua's heap, and each would be in a snapshot. */
    lua_gc(lua, LUA_GCGEN, 0, 0);
    luaL_newlib(lua, engine);
    lua_pushboolean(lua, own.ignores_display);
    lua_setfield(lua, AT_ENGINE, "ignores_display");
    lua_pushnumber(lua, own.hz);
    lua_setfield(lua, AT_ENGINE, "tick_hz");
    variables_install(lua);
    lua_pushcfunction(lua, run);
    lua_pushliteral(lua, "adapter.lua");
    lua_pushvalue(lua, AT_ENGINE);
    call(2, 1);
    lua_getfield(lua, AT_ADAPTER, "end_frame");
    lua_setfield(lua, LUA_REGISTRYINDEX, "end_frame");
    lua_getfield(lua, AT_ADAPTER, "buttons_of");
    lua_setfield(lua, LUA_REGISTRYINDEX, "buttons_of");
    lua_getfield(lua, AT_ADAPTER, "load");
    lua_pushglobaltable(lua);
    call(1, 0);
}

/* For the platforms. */

void program_end_frame(const platform *from) {
    current = from;
    *polling = (struct polling){0};
    variables_end_frame();
    if (own.hz == 0) own = pace_measure(has_vsync);
    if (own.hz == 0) return;
    if (!lua) open_lua();
    lua_getfield(lua, LUA_REGISTRYINDEX, "end_frame");
    call(0, 0);
}

void program_end_last_frame(const platform *from) {
    do program_end_frame(from);
    while (program_wants_shapes); /* there is no frame left to run for a picture */
}

void program_note_poll(const platform *from) {
    if (!polling->count++) polling->since = whole_now();
    double patience = polling->has_gone_on ? program_tick_seconds() : most_polling_seconds;
    if (polling->count < MOST_POLLS && whole_now() - polling->since < patience) return;
    program_end_frame(from);
    polling->has_gone_on = true;
}

void program_note_vsync(bool is_on) {
    has_vsync = is_on;
}

double program_tick_seconds(void) {
    return 1 / (own.hz == 0 ? 60 : own.hz);
}

static double buttons_of(const key *which) {
    lua_getfield(lua, LUA_REGISTRYINDEX, "buttons_of");
    lua_pushinteger(lua, which - keys);
    call(1, 1);
    double mask = lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return mask;
}

void program_note_key(const key *which, bool down, bool repeats) {
    double numbers[CONTROL_NUMBERS] = {down, repeats, buttons_of(which)};
    foothold_tell("control", numbers, CONTROL_NUMBERS, which->name);
}

void program_note_control(const char *name) {
    foothold_tell("control", NULL, 0, name);
}

__attribute__((constructor)) static void take_over(void) {
    const engine_request *request = host_take_over(NULL);
    if (!request) return;
    program_is_hosted = true;
    program_in_window = request->plain.window;
    polling = whole_allocate(sizeof *polling);
    host_name_memory_with(variables_name_at);
    variables_open(request->changes);
    sdl_open();
    glfw_open();
}
