/* Windows, renderers and GL contexts, and the calls that end a frame. */
#include <stdio.h>

#include "agent/stop.h"
#include "agent/whole.h"
#include "target/engine/gl/gl.h"
#include "target/program/opengl.h"
#include "target/program/sdl/sdl.h"

enum { WINDOW_OPENGL = 0x2, WINDOW_INPUT_FOCUS = 0x200 };
enum { RENDERER_SOFTWARE = 0x1, RENDERER_PRESENTVSYNC = 0x4 };

/* In every snapshot. */
static struct video {
    void *window;
    bool has_context, is_closing;
} * video;

/* In a window, the frame that has yet to be shown. */
static int (*present_later)(void *);
static void *presented;

void *sdl_window(void) {
    return video->window;
}

/* Windows. */

static void *note_window(void *window) {
    if (!window) return NULL;
    video->window = window;
    video->is_closing = false;
    if (program_in_window) sdl_divert_input();
    return window;
}

/* The dummy driver would refuse OpenGL, which many games ask for only to use a renderer. */
static uint64_t possible_flags(uint64_t flags) {
    return program_in_window ? flags : flags & ~(uint64_t)WINDOW_OPENGL;
}

static void *create_window2(const char *title, int x, int y, int w, int h, uint32_t flags) {
    return note_window(sdl.CreateWindow2(title, x, y, w, h, (uint32_t)possible_flags(flags)));
}

static void *create_window3(const char *title, int w, int h, uint64_t flags) {
    return note_window(sdl.CreateWindow3(title, w, h, possible_flags(flags)));
}

static void *create_window_with_properties(uint32_t properties) {
    return note_window(sdl.CreateWindowWithProperties(properties));
}

static int create_both2(int w, int h, uint32_t flags, void **window, void **renderer) {
    int result =
        sdl.CreateWindowAndRenderer2(w, h, (uint32_t)possible_flags(flags), window, renderer);
    if (result == 0) note_window(*window);
    return result;
}

static bool create_both3(const char *title, int w, int h, uint64_t flags, void **window,
                         void **renderer) {
    bool ok = sdl.CreateWindowAndRenderer3(title, w, h, possible_flags(flags), window, renderer);
    if (ok) note_window(*window);
    return ok;
}

/* A game may pause when it has no focus. SDL2's flags are only 32 bits. */
static uint64_t get_window_flags(void *window) {
    return sdl.GetWindowFlags(window) | WINDOW_INPUT_FOCUS;
}

static int show_message_box(uint32_t flags, const char *title, const char *message, void *window) {
    (void)flags, (void)window;
    fprintf(stderr, "%s: %s\n", title ? title : "", message ? message : "");
    return sdl_succeed();
}

static void begin_closing(void) {
    if (video->is_closing || !program_is_playing) return;
    video->is_closing = true;
    program_end_last_frame(&sdl_platform);
}

static void destroy_renderer(void *renderer) {
    begin_closing();
    sdl.DestroyRenderer(renderer);
}

static void destroy_window(void *window) {
    if (window == video->window) begin_closing();
    if (window == video->window) video->window = NULL;
    sdl.DestroyWindow(window);
}

static void quit(void) {
    begin_closing();
    video->window = NULL;
    sdl.Quit();
}

/* Renderers. */

static void *create_renderer2(void *window, int index, uint32_t flags) {
    if (flags & RENDERER_PRESENTVSYNC) program_note_vsync(true);
    if (program_in_window) return sdl.CreateRenderer2(window, index, flags);
    return sdl.CreateRenderer2(window, -1, RENDERER_SOFTWARE);
}

static void *create_renderer3(void *window, const char *name) {
    (void)name;
    return sdl.CreateRenderer3(window, "software");
}

static int set_vsync(void *renderer, int interval) {
    program_note_vsync(interval != 0);
    return program_in_window ? sdl.SetRenderVSync(renderer, interval) : sdl_succeed();
}

static void refuse_reading(void) {
    stop_refused("the game calls SDL_RenderReadPixels, but nothing is rendered while it is "
                 "checked; have it skip that when SDL_GetCurrentVideoDriver() is \"dummy\"");
}

static void refuse_gpu(void) {
    stop_refused("the game calls SDL_CreateGPUDevice; only SDL's renderer, its surfaces and OpenGL "
                 "run without a display");
}

/* OpenGL. */

static void *get_context(void) {
    return video->has_context ? video : NULL;
}

static void *create_context(void *window) {
    video->has_context = window != NULL;
    if (!window) return NULL;
    int width = 0, height = 0;
    sdl.GetWindowSize(window, &width, &height);
    opengl_open(width, height);
    return get_context();
}

static int set_swap_interval(int interval) {
    program_note_vsync(interval != 0);
    return program_in_window ? sdl.GL_SetSwapInterval(interval) : sdl_succeed();
}

/* Frames. */

static int end_frame(int (*present)(void *), void *what) {
    present_later = present;
    presented = what;
    program_end_frame(&sdl_platform);
    present_later = NULL;
    return sdl_succeed();
}

/* Without a flush, the renderer's queue of changes to its viewport would only grow. */
static int render_present(void *renderer) {
    sdl.FlushRenderer(renderer);
    return end_frame(sdl.RenderPresent, renderer);
}

static int update_window_surface(void *window) {
    return end_frame(sdl.UpdateWindowSurface, window);
}

static int swap_window(void *window) {
    return end_frame(sdl.GL_SwapWindow, window);
}

/* A second present would show whatever the first left in the back buffer. */
static void show(const char *title) {
    if (video->window) sdl.SetWindowTitle(video->window, title);
    if (present_later) present_later(presented);
    present_later = NULL;
    sdl_note_controls();
}

static void draw(void) {
    if (video->has_context) {
        opengl_draw();
    } else {
        sdl_draw();
    }
}

const platform sdl_platform = {.send_key = sdl_send_key,
                               .send_mouse = sdl_send_mouse,
                               .show = show,
                               .look = opengl_look,
                               .draw = draw};

void sdl_video_open(sdl_functions *replaced) {
    video = whole_allocate(sizeof *video);
    replaced->CreateWindow2 = create_window2;
    replaced->CreateWindow3 = create_window3;
    replaced->CreateWindowWithProperties = create_window_with_properties;
    replaced->CreateWindowAndRenderer2 = create_both2;
    replaced->CreateWindowAndRenderer3 = create_both3;
    replaced->GetWindowFlags = get_window_flags;
    replaced->GetKeyboardFocus = sdl_window;
    replaced->ShowSimpleMessageBox = show_message_box;
    replaced->DestroyRenderer = destroy_renderer;
    replaced->DestroyWindow = destroy_window;
    replaced->Quit = quit;
    replaced->CreateRenderer2 = create_renderer2;
    replaced->SetRenderVSync = set_vsync;
    replaced->GL_SetSwapInterval = set_swap_interval;
    replaced->RenderPresent = render_present;
    replaced->UpdateWindowSurface = replaced->UpdateWindowSurfaceRects = update_window_surface;
    replaced->GL_SwapWindow = swap_window;
    if (program_in_window) return;
    replaced->CreateRenderer3 = create_renderer3;
    replaced->RenderReadPixels = refuse_reading;
    replaced->CreateGPUDevice = replaced->CreateGPUDeviceWithProperties = refuse_gpu;
    replaced->GL_CreateContext = create_context;
    replaced->GL_GetCurrentContext = get_context;
    replaced->GL_GetProcAddress = gl_find;
    replaced->GL_LoadLibrary = replaced->GL_MakeCurrent = replaced->GL_DestroyContext = sdl_succeed;
}
