/* The window of `foothold play`, and the only program here that links SDL. It knows no game: it
 * paints the scenes that it is sent, and answers with what the player does (play/scene.h). */
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "play/paint.h"
#include "play/window/controls.h"

enum { CHANNEL = STDIN_FILENO, USUAL_W = 1152, USUAL_H = 720, LEAST_W = 480, LEAST_H = 270 };

/* A larger window is painted at this size and stretched, to keep up with the display. */
static const double MOST_PIXELS = 2560 * 1600;

static const fh_color LETTERBOX = 0x0B0E16FF;

typedef struct window {
    SDL_Window *frame;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    raster surface;
    controls controls;
    window_news news;
    double next_frame;
} window;

/* Without a display, SDL falls back on drivers that show nothing. */
static bool start_video(void) {
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    bool blind = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    if (blind && !SDL_getenv("SDL_VIDEODRIVER")) return SDL_SetError("there is no display") == 0;
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* the keyboard works without it */
    SDL_StopTextInput();
    return true;
}

static bool open_window(window *self, const scene *first) {
    if (!start_video()) return false;
    SDL_Rect desktop = {0, 0, 2 * USUAL_W, 2 * USUAL_H};
    SDL_GetDisplayUsableBounds(0, &desktop);
    fh_box camera = first->game.camera.w > 0 ? first->game.camera : (fh_box){0, 0, 16, 9};
    double scale = fmin(fmin(USUAL_W, desktop.w * 0.9) / camera.w,
                        fmin(USUAL_H, desktop.h * 0.9 - SCENE_BAR) / camera.h);
    self->frame = SDL_CreateWindow(first->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                   (int)fmin(fmax(camera.w * scale, LEAST_W), USUAL_W),
                                   (int)fmin(fmax(camera.h * scale, LEAST_H), USUAL_H) + SCENE_BAR,
                                   SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!self->frame) return false;
    SDL_SetWindowMinimumSize(self->frame, LEAST_W, LEAST_H);
    self->renderer = SDL_CreateRenderer(self->frame, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!self->renderer) self->renderer = SDL_CreateRenderer(self->frame, -1, 0);
    return self->renderer != NULL;
}

static bool fit_surface(window *self) {
    int w = 1, h = 1;
    SDL_GetRendererOutputSize(self->renderer, &w, &h);
    double shrink = fmin(sqrt(MOST_PIXELS / ((double)w * h)), 1);
    w = (int)fmax(w * shrink, 1);
    h = (int)fmax(h * shrink, 1);
    if (w != self->surface.width || h != self->surface.height) {
        if (self->texture) SDL_DestroyTexture(self->texture);
        self->texture = SDL_CreateTexture(self->renderer, SDL_PIXELFORMAT_RGB888,
                                          SDL_TEXTUREACCESS_STREAMING, w, h);
    }
    raster_resize(&self->surface, w, h);
    return self->texture != NULL;
}

static bool show(window *self, const scene *shown) {
    if (strcmp(shown->title, SDL_GetWindowTitle(self->frame)) != 0)
        SDL_SetWindowTitle(self->frame, shown->title);
    if (SDL_GetWindowFlags(self->frame) & SDL_WINDOW_MINIMIZED) return true;
    if (!fit_surface(self)) return false;
    raster *surface = &self->surface;
    int height = 1;
    SDL_GetWindowSize(self->frame, NULL, &height);
    fh_box whole = {0, 0, surface->width, surface->height}, above_bar = whole;
    above_bar.h -= SCENE_BAR * whole.h / height;
    raster_rect(surface, whole, LETTERBOX);
    paint_picture(surface, &shown->game, above_bar, shown->y_up);
    paint_picture(surface, &shown->overlay, whole, false);
    SDL_UpdateTexture(self->texture, NULL, surface->pixels, surface->width * (int)sizeof(uint32_t));
    SDL_RenderCopy(self->renderer, self->texture, NULL, NULL);
    SDL_RenderPresent(self->renderer);
    return true;
}

/* Where presenting does not wait for the display, this does. It is a little quicker than the
 * display, so that it never holds back one that sets the pace itself. */
static void keep_pace(window *self) {
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(self->frame), &mode);
    double early = self->next_frame - clock_seconds();
    if (early > 0) usleep((useconds_t)(early * 1e6));
    self->next_frame = clock_seconds() + 0.9 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

static void toggle_full_screen(window *self) {
    bool full = SDL_GetWindowFlags(self->frame) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(self->frame, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

static void take_events(window *self) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        double age = (SDL_GetTicks() - event.common.timestamp) / 1000.0;
        if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_F11 && !event.key.repeat)
            toggle_full_screen(self);
        controls_take(&self->controls, &event, clock_seconds() - age, &self->news);
    }
}

static bool send_news(window *self) {
    take_events(self);
    int w = 0, h = 0;
    SDL_GetWindowSize(self->frame, &w, &h);
    self->news.state.now = clock_seconds();
    self->news.state.width = w;
    self->news.state.height = h;
    bool sent = news_send(CHANNEL, &self->news);
    self->news.gestures.count = 0;
    return sent;
}

/* While a game hangs, the desktop must still get its answers. */
static bool await_scene(window *self, scene *out) {
    while (poll(&(struct pollfd){CHANNEL, POLLIN, 0}, 1, 50) <= 0) take_events(self);
    return scene_receive(CHANNEL, out);
}

int main(int count, char **arguments) {
    if (count != 2 || strcmp(arguments[1], SCENE_VERSION) != 0) {
        fputs(WINDOW_PROGRAM " is run by `foothold play` of the same version\n", stderr);
        return 2;
    }
    window self = {0};
    scene shown = {0};
    if (!scene_receive(CHANNEL, &shown)) return 2;
    bool ok = open_window(&self, &shown);
    while (ok && send_news(&self) && await_scene(&self, &shown)) {
        ok = show(&self, &shown);
        keep_pace(&self);
    }
    if (!ok) fprintf(stderr, "foothold: SDL says: %s\n", SDL_GetError());
    controls_free(&self.controls);
    LIST_FREE(&self.news.gestures);
    raster_free(&self.surface);
    scene_free(&shown);
    if (self.renderer) SDL_DestroyRenderer(self.renderer);
    SDL_Quit();
    return ok ? 0 : 2;
}
