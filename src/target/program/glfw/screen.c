/* One ordinary monitor, with one window on it. */
#include "agent/whole.h"
#include "base/memory.h"
#include "target/engine/gl/gl.h"
#include "target/program/glfw/glfw.h"
#include "target/program/opengl.h"

enum { FOCUSED = 0x20001, VISIBLE = 0x20004, DECORATED = 0x20005 };
enum { CLIENT_API = 0x22001, VERSION_MAJOR = 0x22002, VERSION_MINOR = 0x22003 };
enum { OPENGL_API = 0x30001, OPENGL_VERSION = 3, WIDTH_MM = 508, HEIGHT_MM = 286 };

static const struct video_mode {
    int width, height, red_bits, green_bits, blue_bits, refresh_rate;
} mode = {1920, 1080, 8, 8, 8, 60};

static const void *const monitors[] = {&mode};

typedef void size_callback(void *window, int width, int height);

/* In every snapshot. Its address is the window's handle. */
static struct screen {
    int width, height;
    bool was_resized;
    void *monitor, *user_pointer, *current;
    size_callback *on_size, *on_framebuffer_size;
} * screen;

static void put_pair(int *first, int *second, int first_value, int second_value) {
    if (first) *first = first_value;
    if (second) *second = second_value;
}

static int succeed(void) {
    return true;
}

/* The monitor. */

static const void *get_mode(void) {
    return &mode;
}

static const void *get_modes(void *monitor, int *count) {
    (void)monitor;
    *count = 1;
    return &mode;
}

static const void *const *get_monitors(int *count) {
    *count = 1;
    return monitors;
}

static const char *get_monitor_name(void) {
    return "Foothold";
}

static void get_work_area(void *monitor, int *x, int *y, int *width, int *height) {
    (void)monitor;
    put_pair(x, y, 0, 0);
    put_pair(width, height, mode.width, mode.height);
}

static void get_physical_size(void *monitor, int *width, int *height) {
    (void)monitor;
    put_pair(width, height, WIDTH_MM, HEIGHT_MM);
}

static void get_content_scale(void *monitor_or_window, float *x, float *y) {
    (void)monitor_or_window;
    if (x) *x = 1;
    if (y) *y = 1;
}

/* The window. */

static void *create_window(int width, int height, const char *title, void *monitor) {
    (void)title;
    if (width <= 0 || height <= 0) return NULL;
    screen->width = width;
    screen->height = height;
    screen->monitor = monitor;
    opengl_open(width, height);
    return screen;
}

static void get_size(void *window, int *width, int *height) {
    (void)window;
    put_pair(width, height, screen->width, screen->height);
}

static void set_size(void *window, int width, int height) {
    (void)window;
    screen->was_resized |= width != screen->width || height != screen->height;
    screen->width = width;
    screen->height = height;
}

void glfw_report_size(void) {
    if (!screen->was_resized) return;
    screen->was_resized = false;
    if (screen->on_framebuffer_size)
        screen->on_framebuffer_size(screen, screen->width, screen->height);
    if (screen->on_size) screen->on_size(screen, screen->width, screen->height);
}

static size_callback *set_size_callback(void *window, size_callback *callback) {
    (void)window;
    size_callback *before = screen->on_size;
    screen->on_size = callback;
    return before;
}

static size_callback *set_framebuffer_size_callback(void *window, size_callback *callback) {
    (void)window;
    size_callback *before = screen->on_framebuffer_size;
    screen->on_framebuffer_size = callback;
    return before;
}

static void *get_window_monitor(void) {
    return screen->monitor;
}

static void set_window_monitor(void *window, void *monitor, int x, int y, int width, int height) {
    (void)x, (void)y;
    screen->monitor = monitor;
    set_size(window, width, height);
}

static int get_attribute(void *window, int name) {
    (void)window;
    if (name == VERSION_MAJOR || name == VERSION_MINOR) return OPENGL_VERSION;
    if (name == CLIENT_API) return OPENGL_API;
    return name == FOCUSED || name == VISIBLE || name == DECORATED;
}

static void *get_user_pointer(void) {
    return screen->user_pointer;
}

static void set_user_pointer(void *window, void *pointer) {
    (void)window;
    screen->user_pointer = pointer;
}

static void *get_current_context(void) {
    return screen->current;
}

static void make_context_current(void *window) {
    screen->current = window;
}

/* A game may take its rate or its size from the monitor, and pause when it has no focus. A route
 * that is played in a window must not depend on those. */
enum { ALSO_IN_A_WINDOW = 2 };
static redirection replaced[] = {
    REDIRECT(glfwGetVideoMode, get_mode),
    REDIRECT(glfwGetWindowAttrib, get_attribute),

    REDIRECT(glfwInit, succeed),
    REDIRECT(glfwGetError, glfw_do_nothing),
    REDIRECT(glfwSetErrorCallback, glfw_do_nothing),
    REDIRECT(glfwGetPrimaryMonitor, get_mode),
    REDIRECT(glfwGetMonitors, get_monitors),
    REDIRECT(glfwGetVideoModes, get_modes),
    REDIRECT(glfwGetMonitorName, get_monitor_name),
    REDIRECT(glfwGetMonitorWorkarea, get_work_area),
    REDIRECT(glfwGetMonitorPhysicalSize, get_physical_size),
    REDIRECT(glfwGetMonitorContentScale, get_content_scale),
    REDIRECT(glfwGetWindowContentScale, get_content_scale),
    REDIRECT(glfwCreateWindow, create_window),
    REDIRECT(glfwGetWindowSize, get_size),
    REDIRECT(glfwGetFramebufferSize, get_size),
    REDIRECT(glfwSetWindowSize, set_size),
    REDIRECT(glfwSetWindowSizeCallback, set_size_callback),
    REDIRECT(glfwSetFramebufferSizeCallback, set_framebuffer_size_callback),
    REDIRECT(glfwGetWindowMonitor, get_window_monitor),
    REDIRECT(glfwSetWindowMonitor, set_window_monitor),
    REDIRECT(glfwGetWindowUserPointer, get_user_pointer),
    REDIRECT(glfwSetWindowUserPointer, set_user_pointer),
    REDIRECT(glfwGetCurrentContext, get_current_context),
    REDIRECT(glfwMakeContextCurrent, make_context_current),
    REDIRECT(glfwGetProcAddress, gl_find),
};

void glfw_screen_open(void) {
    size_t count = program_in_window ? ALSO_IN_A_WINDOW : COUNT_OF(replaced);
    screen = whole_allocate(sizeof *screen);
    redirect_find(replaced, count, RAYLIB_MARK);
    redirect_set(replaced, count, true);
}
