/* The window of `foothold play`, and the only program here that links SDL. It knows no game: it
 * paints the scenes that it is sent, and answers with what the player does (play/scene.h). */
#include <SDL_opengl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "play/overlay.h"
#include "play/window/controls.h"
#include "play/window/paint.h"

enum { CHANNEL = STDIN_FILENO, USUAL_W = 1152, USUAL_H = 720, LEAST_W = 480, LEAST_H = 270 };
enum { USUAL_REFRESH_HZ = 60, EVENT_POLL_MS = 50 };

/* How much of the desktop a new window may take. */
static const double DESKTOP_FRACTION = 0.9;

/* The shortest frame, as a fraction of the display's. It is under 1 so as never to delay vsync. */
static const double FRAME_FRACTION = 0.9;

typedef struct window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    painter painter;
    picture overlay;
    controls controls;
    window_input input;
    double next_frame;
} window;

/* Without a graphics card, Mesa emulates OpenGL, and SDL takes that for a card. Its own software
 * renderer is several times faster. */
static bool opengl_is_emulated(void) {
    if (!SDL_GL_GetCurrentContext()) return false;
    const char *(*get_string)(unsigned);
    *(void **)&get_string = SDL_GL_GetProcAddress("glGetString");
    const char *name = get_string ? get_string(GL_RENDERER) : NULL;
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

static bool open_window(window *self, const scene *first) {
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    /* Without a display, SDL falls back on drivers that show nothing. */
    const char *driver = SDL_GetCurrentVideoDriver();
    bool headless = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    if (headless && !SDL_getenv("SDL_VIDEODRIVER")) return SDL_SetError("there is no display") == 0;
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* the keyboard works without it */
    SDL_StopTextInput();

    SDL_Rect desktop = {0, 0, 2 * USUAL_W, 2 * USUAL_H};
    SDL_GetDisplayUsableBounds(0, &desktop);
    fh_box camera = first->game.camera.w > 0 ? first->game.camera : (fh_box){0, 0, 16, 9};
    double scale = fmin(fmin(USUAL_W, desktop.w * DESKTOP_FRACTION) / camera.w,
                        fmin(USUAL_H, desktop.h * DESKTOP_FRACTION - OVERLAY_BAR_H) / camera.h);
    self->handle =
        SDL_CreateWindow(first->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         (int)fmin(fmax(camera.w * scale, LEAST_W), USUAL_W),
                         (int)fmin(fmax(camera.h * scale, LEAST_H), USUAL_H) + OVERLAY_BAR_H,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!self->handle) return false;
    SDL_SetWindowMinimumSize(self->handle, LEAST_W, LEAST_H);
    self->renderer = SDL_CreateRenderer(self->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    if (self->renderer && opengl_is_emulated()) {
        SDL_DestroyRenderer(self->renderer);
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
        self->renderer = SDL_CreateRenderer(self->handle, -1, SDL_RENDERER_SOFTWARE);
    }
    if (!self->renderer) self->renderer = SDL_CreateRenderer(self->handle, -1, 0);
    return self->renderer && painter_open(&self->painter, self->renderer);
}

static double measure_text(void *context, const char *string, double height) {
    return painter_text_width(context, string, height);
}

static bool show(window *self, const scene *shown) {
    if (strcmp(shown->title, SDL_GetWindowTitle(self->handle)) != 0)
        SDL_SetWindowTitle(self->handle, shown->title);
    if (SDL_GetWindowFlags(self->handle) & SDL_WINDOW_MINIMIZED) return true;
    const window_state *state = &self->input.state;
    fh_box whole = {0, 0, state->width, state->height};
    if (!painter_begin(&self->painter, whole.w)) return false;
    overlay_draw(
        &(overlay){shown, *state, picture_begin(&self->overlay), measure_text, &self->painter});
    painter_draw(&self->painter, &shown->game, (fh_box){0, 0, whole.w, whole.h - OVERLAY_BAR_H},
                 shown->y_up);
    painter_draw(&self->painter, &self->overlay, whole, false);
    painter_end(&self->painter);
    SDL_RenderPresent(self->renderer);
    return true;
}

/* For a renderer without vsync. */
static void limit_frame_rate(window *self) {
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(self->handle), &mode);
    double early = self->next_frame - clock_seconds();
    if (early > 0) usleep((useconds_t)(early * 1e6));
    int hz = mode.refresh_rate > 0 ? mode.refresh_rate : USUAL_REFRESH_HZ;
    self->next_frame = clock_seconds() + FRAME_FRACTION / hz;
}

static void poll_events(window *self) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        double age = (SDL_GetTicks() - event.common.timestamp) / 1000.0;
        controls_handle(&self->controls, &event, clock_seconds() - age, &self->input);
        if (event.type != SDL_KEYDOWN || event.key.keysym.sym != SDLK_F11 || event.key.repeat)
            continue;
        bool full = SDL_GetWindowFlags(self->handle) & SDL_WINDOW_FULLSCREEN;
        SDL_SetWindowFullscreen(self->handle, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    }
}

/* Sends the player's input and waits for the next scene. False if foothold has gone. */
static bool next_scene(window *self, scene *out) {
    poll_events(self);
    int w = 0, h = 0;
    SDL_GetWindowSize(self->handle, &w, &h);
    self->input.state.now = clock_seconds();
    self->input.state.width = w;
    self->input.state.height = h;
    if (!window_input_send(CHANNEL, &self->input)) return false;
    self->input.events.count = 0;
    /* While a game hangs, the window must still answer the desktop. */
    while (poll(&(struct pollfd){CHANNEL, POLLIN, 0}, 1, EVENT_POLL_MS) <= 0) poll_events(self);
    return scene_receive(CHANNEL, out);
}

int main(int count, char **arguments) {
    if (count != 2 || strcmp(arguments[1], SCENE_VERSION) != 0) {
        fputs(WINDOW_PROGRAM " is run by `foothold play` of the same version\n", stderr);
        return 2;
    }
    window self = {0};
    scene shown = {0};
    bool ok = scene_receive(CHANNEL, &shown) && open_window(&self, &shown);
    while (ok && next_scene(&self, &shown)) {
        ok = show(&self, &shown);
        limit_frame_rate(&self);
    }
    if (!ok && *SDL_GetError()) fprintf(stderr, "foothold: SDL says: %s\n", SDL_GetError());
    controls_free(&self.controls);
    LIST_FREE(&self.input.events);
    picture_free(&self.overlay);
    painter_close(&self.painter);
    scene_free(&shown);
    if (self.renderer) SDL_DestroyRenderer(self.renderer);
    SDL_Quit();
    return ok ? 0 : 2;
}
