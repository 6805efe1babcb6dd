/* The end of a frame, and the clock. */
#include <time.h>

#include "agent/stop.h"
#include "agent/whole.h"
#include "base/memory.h"
#include "target/program/glfw/glfw.h"
#include "target/program/opengl.h"

enum { NANO = 1000 * 1000 * 1000 };

/* In every snapshot. */
static struct frames {
    void *window;
    double time_origin;
    bool is_closing;
} * frames;

static bool has_frame_to_show;

long glfw_do_nothing(void) {
    return 0;
}

/* Reading the C library's clock lets time give way to a game that spins. */
static uint64_t get_timer_value(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANO + (uint64_t)now.tv_nsec;
}

static uint64_t get_timer_frequency(void) {
    return NANO;
}

static double get_time(void) {
    get_timer_value();
    return whole_now() - frames->time_origin;
}

static void set_time(double now) {
    frames->time_origin = whole_now() - now;
}

static void set_swap_interval(int interval) {
    program_note_vsync(interval != 0);
}

static void swap_buffers(void *window) {
    frames->window = window;
    frames->is_closing = false;
    has_frame_to_show = true;
    program_end_frame(&glfw_platform);
    has_frame_to_show = false;
    raylib_begin_frame();
}

static void destroy_window(void *window) {
    if (window != frames->window || frames->is_closing || !program_is_playing) return;
    frames->is_closing = true;
    program_end_last_frame(&glfw_platform);
}

static void terminate(void) {
    destroy_window(frames->window);
}

enum { SWAP, SET_TITLE };
static redirection replaced[] = {
    [SWAP] = REDIRECT(glfwSwapBuffers, swap_buffers),
    [SET_TITLE] = REDIRECT(glfwSetWindowTitle, NULL),
    REDIRECT(glfwSwapInterval, set_swap_interval),
    REDIRECT(glfwGetTime, get_time),
    REDIRECT(glfwSetTime, set_time),
    REDIRECT(glfwGetTimerValue, get_timer_value),
    REDIRECT(glfwGetTimerFrequency, get_timer_frequency),
    REDIRECT(glfwDestroyWindow, destroy_window),
    REDIRECT(glfwTerminate, terminate),
};

/* A second swap would show whatever the first left in the back buffer. */
static void show(const char *title) {
    if (!frames->window) return;
    redirect_set(replaced, SET_TITLE + 1, false);
    if (replaced[SET_TITLE].from)
        ((void (*)(void *, const char *))replaced[SET_TITLE].from)(frames->window, title);
    if (has_frame_to_show) ((void (*)(void *))replaced[SWAP].from)(frames->window);
    has_frame_to_show = false;
    redirect_set(replaced, SET_TITLE + 1, true);
    glfw_note_controls(frames->window);
}

const platform glfw_platform = {.send_key = glfw_send_key,
                                .send_mouse = glfw_send_mouse,
                                .show = show,
                                .look = opengl_look,
                                .draw = opengl_draw};

void glfw_open(void) {
    bool has_raylib = redirect_find_one(RAYLIB_MARK, NULL) != NULL;
    if (!redirect_find_one("glfwSwapBuffers", RAYLIB_MARK)) {
        if (has_raylib && !redirect_find_one("SDL_GL_SwapWindow", NULL))
            stop_refused("the game's raylib has no GLFW that can be found; use one that is built "
                         "for PLATFORM_DESKTOP without -flto, and is static or not stripped");
        return;
    }
    frames = whole_allocate(sizeof *frames);
    redirect_find(replaced, COUNT_OF(replaced), RAYLIB_MARK);
    redirect_set(replaced, COUNT_OF(replaced), true);
    glfw_input_open();
    glfw_screen_open();
    if (has_raylib) raylib_open();
}
