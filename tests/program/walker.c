/* The least of games, in SDL2 or SDL3: walk right to the flag. Its level names the way in which it
 * reads keys, ends a frame and keeps time. It aborts if SDL tells it anything untrue. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_SDL3
#ifdef WITH_CALLBACKS
#define SDL_MAIN_USE_CALLBACKS
#endif
#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>
#define KEY_OF(event) (event).key.key
#define SCANCODE_OF(event) (event).key.scancode
#define MILLISECONDS_OF(event) ((event).key.timestamp / 1000000)
typedef bool watched;
typedef float coordinate;
#else
#include <SDL2/SDL.h>
#define SDL_EVENT_KEY_DOWN SDL_KEYDOWN
#define SDL_EVENT_KEY_UP SDL_KEYUP
#define SDL_EVENT_MOUSE_BUTTON_DOWN SDL_MOUSEBUTTONDOWN
#define SDL_KMOD_LSHIFT KMOD_LSHIFT
#define SDL_RenderFillRect SDL_RenderFillRectF
#define KEY_OF(event) (event).key.keysym.sym
#define SCANCODE_OF(event) (event).key.keysym.scancode
#define MILLISECONDS_OF(event) (event).key.timestamp
typedef int watched, coordinate;
#endif

enum { FLAG = 40, ART = 8 };

static const char *way = "";
static SDL_Window *window;
static SDL_Renderer *renderer;
static SDL_Surface *pixels;
static SDL_Texture *art, *scenery;
static bool has_clicked, has_begun, goes_right;
static float x, speed = 2;

/* A game's own Lua would have this, and the adapter's must not call it. */
__attribute__((visibility("default"))) void lua_settop(void);
void lua_settop(void) {
    abort();
}

static bool is(const char *name) {
    return strcmp(way, name) == 0;
}

static void require(bool truth) {
    if (!truth) abort();
}

static watched take_event(void *unused, SDL_Event *event) {
    (void)unused;
    if (event->type == SDL_EVENT_MOUSE_BUTTON_DOWN) {
        coordinate across = 0, along = 0;
        require(SDL_GetMouseState(&across, &along) == SDL_BUTTON_LMASK && across == 30 &&
                along == 20);
        has_clicked = event->button.button == SDL_BUTTON_LEFT && event->button.y == 20;
    }
    bool down = event->type == SDL_EVENT_KEY_DOWN;
    if (!down && event->type != SDL_EVENT_KEY_UP) return true;
    require(event->key.windowID == SDL_GetWindowID(window));
    require(SDL_GetTicks() - MILLISECONDS_OF(*event) <= 1000 && MILLISECONDS_OF(*event) >= 5000);
    require(SDL_GetScancodeFromName(SDL_GetKeyName(KEY_OF(*event))) == SCANCODE_OF(*event));
    if (KEY_OF(*event) == SDLK_LSHIFT) require(!(SDL_GetModState() & SDL_KMOD_LSHIFT) == !down);
    if (KEY_OF(*event) == SDLK_RETURN) has_begun = has_clicked;
    if (KEY_OF(*event) == SDLK_RIGHT) goes_right = down;
    return true;
}

static void set_up(void) {
    Uint64 flags = is("surface") ? 0 : SDL_WINDOW_OPENGL;
#ifdef WITH_SDL3
    require(SDL_Init(SDL_INIT_VIDEO | SDL_INIT_AUDIO | SDL_INIT_GAMEPAD));
    window = SDL_CreateWindow("walker", 64, 48, flags);
    if (!is("surface")) renderer = SDL_CreateRenderer(window, NULL);
    pixels = SDL_CreateSurface(ART, ART, SDL_PIXELFORMAT_RGBA8888);
    SDL_FillSurfaceRect(pixels, NULL, 0x102030FF);
#else
    require(SDL_Init(SDL_INIT_EVERYTHING) == 0);
    window = SDL_CreateWindow("walker", 0, 0, 64, 48, (Uint32)flags);
    if (!is("surface")) renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED);
    pixels = SDL_CreateRGBSurfaceWithFormat(0, ART, ART, 32, SDL_PIXELFORMAT_RGBA8888);
    SDL_FillRect(pixels, NULL, 0x102030FF);
#endif
    SDL_Delay(5000);
    if (is("windows")) require(fopen("art\\hero.bmp", "rb"));
    if (is("watch")) SDL_AddEventWatch(take_event, NULL);
    if (is("surface")) return;
    require(renderer);
    art = SDL_CreateTextureFromSurface(renderer, pixels);
    scenery =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA8888, SDL_TEXTUREACCESS_TARGET, 64, 48);
    SDL_SetRenderTarget(renderer, scenery);
#ifdef WITH_SDL3
    require(art->w == ART);
    SDL_RenderTexture(renderer, art, NULL, &(SDL_FRect){FLAG, 21, 7, 9});
#else
    int width = 0;
    require(SDL_QueryTexture(art, NULL, NULL, &width, NULL) == 0 && width == ART);
    SDL_RenderCopy(renderer, art, NULL, &(SDL_Rect){FLAG, 21, 7, 9});
#endif
    SDL_SetRenderTarget(renderer, NULL);
}

__attribute__((noinline)) static void stumble(void) {
    if (is("crash")) abort();
#ifndef WITH_SDL3
    Uint32 pixel;
    if (is("read")) SDL_RenderReadPixels(renderer, &(SDL_Rect){0, 0, 1, 1}, 0, &pixel, 4);
#endif
}

static void update_and_draw(void) {
    if (is("state")) goes_right = SDL_GetKeyboardState(NULL)[SDL_SCANCODE_RIGHT];
    if (has_begun && goes_right) x += speed;
    if (x > 10) stumble();
    if (is("quit") && x >= FLAG) return;
    if (is("surface")) {
        SDL_Surface *screen = SDL_GetWindowSurface(window);
        SDL_BlitSurface(pixels, NULL, screen, &(SDL_Rect){FLAG, 21, 0, 0});
        const Uint32 *row = (void *)((char *)screen->pixels + (size_t)screen->pitch * 21);
        require((row[FLAG] & 0xFFFFFF) == 0x102030);
        SDL_UpdateWindowSurface(window);
        return;
    }
    SDL_RenderClear(renderer);
#ifdef WITH_SDL3
    SDL_RenderTexture(renderer, scenery, NULL, NULL);
#else
    SDL_RenderCopy(renderer, scenery, NULL, NULL);
#endif
    SDL_RenderFillRect(renderer, &(SDL_FRect){x, 22, 4, 8});
    SDL_RenderPresent(renderer);
}

#ifdef WITH_CALLBACKS

SDL_AppResult SDL_AppInit(void **state, int argc, char **argv) {
    set_up();
    return SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppEvent(void *state, SDL_Event *event) {
    take_event(NULL, event);
    return SDL_APP_CONTINUE;
}

SDL_AppResult SDL_AppIterate(void *state) {
    update_and_draw();
    return SDL_APP_CONTINUE;
}

void SDL_AppQuit(void *state, SDL_AppResult result) {
}

#else

static void read_keys(void) {
    SDL_Event event;
    if (is("peep")) {
        SDL_PumpEvents();
        while (SDL_PeepEvents(&event, 1, SDL_GETEVENT, 0, 0xFFFF) > 0) take_event(NULL, &event);
        return;
    }
    while (is("wait") && !has_begun && SDL_WaitEvent(&event)) take_event(NULL, &event);
    do {
        while (SDL_PollEvent(&event))
            if (!is("watch")) take_event(NULL, &event);
    } while (is("paused") && !has_begun);
}

int main(int argc, char **argv) {
    if (argc > 1) way = argv[1];
    set_up();
    while (!(is("quit") && x >= FLAG)) {
        Uint64 began = SDL_GetTicks();
        read_keys();
        update_and_draw();
        if (is("delay")) SDL_Delay(40);
        while (is("spin") && SDL_GetTicks() < began + 10) continue;
    }
    SDL_Quit();
    return 0;
}

#endif
