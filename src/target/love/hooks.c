/* What foothold-love.so adds to the host.
 *
 * It runs glue/main.lua in LÖVE's first Lua state, before any other script. The glue calls
 * foothold_tell and the foothold_love_ functions through LuaJIT's FFI. Headless, SDL's dummy window
 * gets the OpenGL of engine/gl, so that love.graphics is the real one. */
#include <dlfcn.h>
#include <math.h>
#include <string.h>

#include "agent/stop.h"
#include "target/engine/gl/gl.h"
#include "target/engine/host.h"
#include "target/engine/picture.h"
#include "target/love/glue.h"

#define EXPORTED __attribute__((visibility("default")))

/* LÖVE may bring its own LuaJIT and SDL, so their functions are found as it runs. */
#define REAL(function) (*(__typeof__(&(function)) *)find_real(#function, &(void *){NULL}))

static bool is_hosted, is_headless;

static void *find_real(const char *name, void **out) {
    if (!(*out = dlsym(RTLD_NEXT, name))) stop_refused("this LÖVE has no %s", name);
    return out;
}

/* Lua. */

int luaL_loadbuffer(void *lua, const char *source, size_t size, const char *name);
int lua_pcall(void *lua, int arguments, int results, int handler);
const char *lua_tolstring(void *lua, int index, size_t *length);
EXPORTED void luaL_openlibs(void *lua);
EXPORTED const char *foothold_love_glue(const char *name);

const char *foothold_love_glue(const char *name) {
    return embedded_find(love_glue, name);
}

void luaL_openlibs(void *lua) {
    static bool has_glue; /* the later states are those of love.thread */
    REAL(luaL_openlibs)(lua);
    if (!is_hosted || (has_glue && !is_headless)) return;
    const char *name = has_glue ? "@foothold/thread.lua" : "@foothold/main.lua";
    const char *source = foothold_love_glue(strchr(name, '/') + 1);
    has_glue = true;
    if (REAL(luaL_loadbuffer)(lua, source, strlen(source), name) || REAL(lua_pcall)(lua, 0, 0, 0))
        stop_refused("Foothold needs a LÖVE 11 that is built with LuaJIT: %s",
                     REAL(lua_tolstring)(lua, -1, NULL));
}

/* SDL. */

enum { SDL_WINDOW_OPENGL = 2 };

EXPORTED void *SDL_CreateWindow(const char *title, int x, int y, int w, int h, uint32_t flags);
EXPORTED void *SDL_GL_CreateContext(void *window);
EXPORTED void SDL_GL_DeleteContext(void *context);
EXPORTED void *SDL_GL_GetProcAddress(const char *name);
EXPORTED void SDL_GL_SwapWindow(void *window);
EXPORTED int SDL_GL_SetSwapInterval(int interval);
EXPORTED int SDL_GL_GetSwapInterval(void);

static int *swap_interval; /* in every snapshot */

void *SDL_CreateWindow(const char *title, int x, int y, int w, int h, uint32_t flags) {
    if (is_headless) flags &= ~(uint32_t)SDL_WINDOW_OPENGL;
    return REAL(SDL_CreateWindow)(title, x, y, w, h, flags);
}

void *SDL_GL_CreateContext(void *window) {
    return is_headless ? window : REAL(SDL_GL_CreateContext)(window);
}

void SDL_GL_DeleteContext(void *context) {
    if (!is_headless) REAL(SDL_GL_DeleteContext)(context);
}

void *SDL_GL_GetProcAddress(const char *name) {
    return is_headless ? gl_find(name) : REAL(SDL_GL_GetProcAddress)(name);
}

void SDL_GL_SwapWindow(void *window) {
    if (!is_headless) REAL(SDL_GL_SwapWindow)(window);
}

int SDL_GL_SetSwapInterval(int interval) {
    if (!is_headless) return REAL(SDL_GL_SetSwapInterval)(interval);
    *swap_interval = interval;
    return 0;
}

int SDL_GL_GetSwapInterval(void) {
    return is_headless ? *swap_interval : REAL(SDL_GL_GetSwapInterval)();
}

/* OpenAL. Its thread would mix silence in every tick, so the device is paused until a source really
 * plays, which few do (glue/audio.lua). */

void *alcGetContextsDevice(void *context);
void alcDevicePauseSOFT(void *device);
void alcDeviceResumeSOFT(void *device);
EXPORTED char alcMakeContextCurrent(void *context);
EXPORTED void alSourcePlay(unsigned source);

static void *sound_device;

char alcMakeContextCurrent(void *context) {
    if (is_headless && context) {
        sound_device = REAL(alcGetContextsDevice)(context);
        REAL(alcDevicePauseSOFT)(sound_device);
    }
    return REAL(alcMakeContextCurrent)(context);
}

void alSourcePlay(unsigned source) {
    if (sound_device) REAL(alcDeviceResumeSOFT)(sound_device);
    REAL(alSourcePlay)(source);
}

/* The picture. */

EXPORTED void foothold_love_look(void);
EXPORTED void foothold_love_mark(bool on);
EXPORTED void foothold_love_backdrop(bool on);
EXPORTED void foothold_love_draw(const fh_box *given, const fh_box *player, bool translates,
                                 bool has_scrolled);

void foothold_love_look(void) {
    gl_look();
}

void foothold_love_mark(bool on) {
    gl_set_marking(on);
}

void foothold_love_backdrop(bool on) {
    gl_set_backdrop(on);
}

/* A backdrop that stays on the screen would cover the level wherever the camera has been, so only
 * its mean color is kept. */
static void flatten_backdrop(screen_picture *picture, size_t count) {
    double sums[3] = {0}, total = 0;
    for (const fh_shape *shape = picture->shapes; shape < picture->shapes + count; shape++) {
        if (shape->kind != FH_SHAPE_RECT) continue;
        double weight = shape->numbers[2] * shape->numbers[3] * (shape->color & 255);
        for (int i = 0; i < 3; i++) sums[i] += weight * (shape->color >> (24 - 8 * i) & 255);
        total += weight;
    }
    if (!(total > 0)) return;
    picture->background = 255;
    for (int i = 0; i < 3; i++) picture->background |= (fh_color)(sums[i] / total) << (24 - 8 * i);
    picture->shapes += count;
    picture->count -= count;
}

/* The mark has been through single precision. */
static double snap(double number) {
    enum { STEPS = 400 };
    return round(number * STEPS) / STEPS + 0.0;
}

/* Without a camera, the mark is where the player's box was drawn. A game that has not moved or
 * scaled that at all may be scrolling by its own arithmetic, so its camera is inferred. */
void foothold_love_draw(const fh_box *given, const fh_box *player, bool translates,
                        bool has_scrolled) {
    const gl_picture *seen = gl_stop_looking();
    fh_box camera = given ? *given : (fh_box){0}, mark = seen->mark;
    bool is_moved =
        fabs(mark.x - player->x) + fabs(mark.y - player->y) + fabs(mark.w - player->w) > 1;
    if (!given && mark.w > 0 && mark.h > 0 && (is_moved || translates)) {
        double across = snap(mark.w / player->w), down = snap(mark.h / player->h);
        camera = (fh_box){snap(player->x - mark.x / across), snap(player->y - mark.y / down),
                          seen->width / across, seen->height / down};
    }
    screen_picture picture = {seen->width, seen->height, seen->background, seen->shapes.items,
                              seen->shapes.count};
    if (has_scrolled) flatten_backdrop(&picture, seen->backdrop);
    picture_tell_world(&picture, camera, *player);
}

/* A wrapper may run LÖVE for its version first. */
__attribute__((constructor)) static void take_over(int count, char **arguments) {
    if (count < 2 || strcmp(arguments[1], "--version") == 0 || !host_program_holds("love.boot"))
        return;
    const engine_request *request = host_take_over(NULL);
    if (!request) return;
    is_hosted = true;
    is_headless = !request->plain.window;
    swap_interval = memory_new(1, sizeof *swap_interval);
    gl_open(&(gl_options){.matrix = "ClipSpaceFromLocal",
                          .position = "VertexPosition",
                          .texture = "VertexTexCoord",
                          .color = "VertexColor",
                          .tint = "ConstantColor",
                          .guards_pixels = true});
}
