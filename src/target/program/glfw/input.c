/* Keys and clicks wait until the game polls, as a real device's do. There is no gamepad. */
#include <ctype.h>

#include "agent/whole.h"
#include "base/memory.h"
#include "target/program/glfw/glfw.h"
#include "target/window.h"

enum { RELEASE, PRESS, REPEAT };
enum { KEY_ESCAPE = 256, KEY_LEFT_SHIFT = 340, KEY_RIGHT_SHIFT = 344, KEY_CODES = 349 };
enum { MODIFIERS = 4, MOD_SHIFT = 1, MOST_QUEUED = 256 };

typedef void key_callback(void *window, int code, int scancode, int action, int modifiers);
typedef void char_callback(void *window, unsigned character);
typedef void cursor_callback(void *window, double x, double y);
typedef void click_callback(void *window, int button, int action, int modifiers);

/* In every snapshot. */
static struct input {
    void *window;
    key_callback *on_key;
    char_callback *on_char;
    cursor_callback *on_cursor;
    click_callback *on_click;
    struct mouse {
        int x, y;
        bool down;
    } mouse, sent_mouse;
    int should_close;
    bool is_down[KEY_CODES];
    size_t queued;
    struct key_event {
        const key *which;
        bool down;
    } queue[MOST_QUEUED];
} * input;

/* GLFW's code for a key that prints is its capital. The others are listed from KEY_ESCAPE on, by
 * their scancodes. */
static int code_of(const key *which) {
    /* clang-format off */
    static const unsigned char scancodes[KEY_CODES - KEY_ESCAPE] = {
        41, 40, 43, 42, 73, 76, 79, 80, 81, 82, 75, 78, 74, 77,
        [280 - KEY_ESCAPE] = 57, 71, 83, 70, 72,
        [290 - KEY_ESCAPE] = 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69,
        [320 - KEY_ESCAPE] = 98, 89, 90, 91, 92, 93, 94, 95, 96, 97, 99, 84, 85, 86, 87, 88,
        [340 - KEY_ESCAPE] = 225, 224, 226, 227, 229, 228, 230, 231};
    /* clang-format on */
    for (int i = 0; i < KEY_CODES - KEY_ESCAPE; i++)
        if (scancodes[i] == which->scancode) return KEY_ESCAPE + i;
    return islower(which->character) ? which->character - 'a' + 'A' : which->character;
}

static const key *key_with_code(int code) {
    for (const key *each = keys; each->name; each++)
        if (code_of(each) == code) return each;
    return NULL;
}

void glfw_send_key(const key *which, bool down) {
    if (input->queued < MOST_QUEUED)
        input->queue[input->queued++] = (struct key_event){which, down};
}

static void deliver(struct key_event event) {
    int code = code_of(event.which), modifiers = 0;
    input->is_down[code] = event.down;
    for (int i = 0; i < MODIFIERS; i++)
        modifiers |= (input->is_down[KEY_LEFT_SHIFT + i] || input->is_down[KEY_RIGHT_SHIFT + i])
                     << i;
    if (input->on_key)
        input->on_key(input->window, code, event.which->scancode, event.down ? PRESS : RELEASE,
                      modifiers);
    if (input->on_char && event.down && code < KEY_ESCAPE && modifiers <= MOD_SHIFT)
        input->on_char(input->window, (unsigned)(modifiers ? code : event.which->character));
}

void glfw_send_mouse(int x, int y, bool down) {
    input->sent_mouse = (struct mouse){x, y, down};
}

static void deliver_mouse(void) {
    struct mouse before = input->mouse, now = input->mouse = input->sent_mouse;
    if (input->on_cursor && (now.x != before.x || now.y != before.y))
        input->on_cursor(input->window, now.x, now.y);
    if (input->on_click && now.down != before.down)
        input->on_click(input->window, 0, now.down ? PRESS : RELEASE, 0);
}

static void poll_events(void) {
    program_note_poll(&glfw_platform);
    glfw_report_size();
    for (size_t i = 0; i < input->queued; i++) deliver(input->queue[i]);
    input->queued = 0;
    deliver_mouse();
}

static key_callback *set_key_callback(void *window, key_callback *callback) {
    key_callback *before = input->on_key;
    input->window = window;
    input->on_key = callback;
    return before;
}

static char_callback *set_char_callback(void *window, char_callback *callback) {
    char_callback *before = input->on_char;
    input->window = window;
    input->on_char = callback;
    return before;
}

static cursor_callback *set_cursor_callback(void *window, cursor_callback *callback) {
    cursor_callback *before = input->on_cursor;
    input->window = window;
    input->on_cursor = callback;
    return before;
}

static click_callback *set_click_callback(void *window, click_callback *callback) {
    click_callback *before = input->on_click;
    input->window = window;
    input->on_click = callback;
    return before;
}

static int get_mouse_button(void *window, int button) {
    (void)window;
    return button == 0 && input->mouse.down;
}

static int get_key(void *window, int code) {
    (void)window;
    return code >= 0 && code < KEY_CODES && input->is_down[code];
}

static int get_key_scancode(int code) {
    const key *found = key_with_code(code);
    return found ? found->scancode : -1;
}

static const char *get_key_name(int code, int scancode) {
    const key *found = code < 0 ? key_with_scancode(scancode) : key_with_code(code);
    return found && !found->name[1] ? found->name : NULL;
}

static void get_cursor_position(void *window, double *x, double *y) {
    (void)window;
    if (x) *x = input->mouse.x;
    if (y) *y = input->mouse.y;
}

static int should_close(void) {
    return input->should_close;
}

static void set_should_close(void *window, int value) {
    (void)window;
    input->should_close = value;
}

enum { POLL, SET_KEY_CALLBACK, SET_FOCUS_CALLBACK, SET_CLOSE_CALLBACK, USED_IN_A_WINDOW };
static redirection replaced[] = {
    [POLL] = REDIRECT(glfwPollEvents, poll_events),
    [SET_KEY_CALLBACK] = REDIRECT(glfwSetKeyCallback, set_key_callback),
    [SET_FOCUS_CALLBACK] = REDIRECT(glfwSetWindowFocusCallback, glfw_do_nothing),
    [SET_CLOSE_CALLBACK] = REDIRECT(glfwSetWindowCloseCallback, glfw_do_nothing),
    REDIRECT(glfwWaitEvents, poll_events),
    REDIRECT(glfwWaitEventsTimeout, poll_events),
    REDIRECT(glfwSetCharCallback, set_char_callback),
    REDIRECT(glfwGetKey, get_key),
    REDIRECT(glfwGetKeyScancode, get_key_scancode),
    REDIRECT(glfwGetKeyName, get_key_name),
    REDIRECT(glfwGetCursorPos, get_cursor_position),
    REDIRECT(glfwGetMouseButton, get_mouse_button),
    REDIRECT(glfwSetCursorPosCallback, set_cursor_callback),
    REDIRECT(glfwSetMouseButtonCallback, set_click_callback),
    REDIRECT(glfwWindowShouldClose, should_close),
    REDIRECT(glfwSetWindowShouldClose, set_should_close),
    REDIRECT(glfwGetGamepadState, glfw_do_nothing),
    REDIRECT(glfwJoystickPresent, glfw_do_nothing),
    REDIRECT(glfwSetCharModsCallback, glfw_do_nothing),
    REDIRECT(glfwSetCursorEnterCallback, glfw_do_nothing),
    REDIRECT(glfwSetDropCallback, glfw_do_nothing),
    REDIRECT(glfwSetJoystickCallback, glfw_do_nothing),
    REDIRECT(glfwSetScrollCallback, glfw_do_nothing),
    REDIRECT(glfwSetWindowIconifyCallback, glfw_do_nothing),
};

/* A real window's events. */

static void note_key(void *window, int code, int scancode, int action) {
    (void)window, (void)scancode;
    const key *which = key_with_code(code);
    if (which) program_note_key(which, action != RELEASE, action == REPEAT);
}

static void note_focus(void *window, int has_focus) {
    (void)window;
    if (!has_focus) program_note_control(WINDOW_UNFOCUSED);
}

static void note_close(void) {
    program_note_control(WINDOW_CLOSED);
}

static void set_real_callback(size_t setter, void *window, any_function callback) {
    if (replaced[setter].from)
        ((any_function(*)(void *, any_function))replaced[setter].from)(window, callback);
}

void glfw_note_controls(void *window) {
    redirect_set(replaced, USED_IN_A_WINDOW, false);
    set_real_callback(SET_KEY_CALLBACK, window, (any_function)note_key);
    set_real_callback(SET_FOCUS_CALLBACK, window, (any_function)note_focus);
    set_real_callback(SET_CLOSE_CALLBACK, window, note_close);
    if (replaced[POLL].from) replaced[POLL].from();
    redirect_set(replaced, USED_IN_A_WINDOW, true);
}

void glfw_input_open(void) {
    input = whole_allocate(sizeof *input);
    redirect_find(replaced, COUNT_OF(replaced), RAYLIB_MARK);
    redirect_set(replaced, COUNT_OF(replaced), true);
}
