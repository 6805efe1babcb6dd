/* Keys and clicks. They join SDL's own queue of events, so they reach filters, watchers and SDL3's
 * main callbacks too. The devices' state is kept here, where no real input can change it. */
#include <string.h>

#include "agent/whole.h"
#include "base/memory.h"
#include "target/program/sdl/sdl.h"
#include "target/window.h"

enum { SCANCODES = 512, KEYCODE_OF_SCANCODE = 1 << 30, LEFT_CTRL = 224, MOST_WAITING = 256 };

enum event_type {
    EVENT_QUIT = 0x100,
    EVENT_WINDOW_OF_SDL2 = 0x200,
    EVENT_FOCUS_LOST = 0x20F,
    EVENT_CLOSE_REQUESTED = 0x210,
    EVENT_KEY_DOWN = 0x300, /* the first of those that devices send */
    EVENT_KEY_UP = 0x301,
    EVENT_MOUSE_MOTION = 0x400,
    EVENT_MOUSE_DOWN = 0x401,
    EVENT_MOUSE_UP = 0x402,
    EVENT_CLIPBOARD = 0x900 /* the first after them */
};

enum { FOCUS_LOST_IN_SDL2 = 13, CLOSE_IN_SDL2 = 14 };

typedef union event {
    uint32_t type;
    struct {
        uint32_t type, timestamp, window;
        uint8_t down, repeats, padding[2];
        int32_t scancode, keycode;
        uint16_t modifiers;
    } key2;
    struct {
        uint32_t type, reserved;
        uint64_t timestamp;
        uint32_t window, keyboard;
        int32_t scancode, keycode;
        uint16_t modifiers, raw;
        uint8_t down, repeats;
    } key3;
    /* A motion has a mask of the buttons in place of those bytes. */
    struct {
        uint32_t type, timestamp, window, mouse;
        uint8_t button, down, clicks, padding;
        int32_t x, y;
    } mouse2;
    struct {
        uint32_t type, reserved;
        uint64_t timestamp;
        uint32_t window, mouse;
        uint8_t button, down, clicks, padding;
        float x, y;
    } mouse3;
    struct {
        uint32_t type, timestamp, window;
        uint8_t change;
    } window2;
    char bytes[128];
} event;

/* In every snapshot. */
static uint8_t *keyboard; /* by scancode */
static struct mouse {
    int x, y;
    bool down;
} * mouse;

static uint32_t get_mouse_state2(int *x, int *y) {
    if (x) *x = mouse->x;
    if (y) *y = mouse->y;
    return mouse->down;
}

static uint32_t get_mouse_state3(float *x, float *y) {
    if (x) *x = (float)mouse->x;
    if (y) *y = (float)mouse->y;
    return mouse->down;
}

static const uint8_t *get_keyboard_state(int *count) {
    if (count) *count = SCANCODES;
    return keyboard;
}

static int get_modifiers(void) {
    /* Ctrl, shift, alt and gui: on the left, and then on the right. */
    static const int bits[] = {0x40, 0x1, 0x100, 0x400, 0x80, 0x2, 0x200, 0x800};
    int held = 0;
    for (size_t i = 0; i < COUNT_OF(bits); i++) held |= keyboard[LEFT_CTRL + i] ? bits[i] : 0;
    return held;
}

static bool is_sending;

/* SDL stamps the time. */
static void push_event(event *sent) {
    is_sending = true;
    sdl.PushEvent(sent);
    is_sending = false;
}

void sdl_send_key(const key *which, bool down) {
    if (keyboard[which->scancode] == down) return;
    keyboard[which->scancode] = down;
    uint32_t window = sdl_window() ? sdl.GetWindowID(sdl_window()) : 0;
    int keycode = which->character ? which->character : which->scancode | KEYCODE_OF_SCANCODE;
    event sent = {.bytes = {0}};
    sent.type = down ? EVENT_KEY_DOWN : EVENT_KEY_UP;
    if (sdl_version == 2) {
        sent.key2.window = window;
        sent.key2.down = down;
        sent.key2.scancode = which->scancode;
        sent.key2.keycode = keycode;
        sent.key2.modifiers = (uint16_t)get_modifiers();
    } else {
        sent.key3.window = window;
        sent.key3.down = down;
        sent.key3.scancode = which->scancode;
        sent.key3.keycode = keycode;
        sent.key3.modifiers = (uint16_t)get_modifiers();
    }
    push_event(&sent);
}

void sdl_send_mouse(int x, int y, bool down) {
    bool clicks = down != mouse->down;
    *mouse = (struct mouse){x, y, down};
    uint32_t window = sdl_window() ? sdl.GetWindowID(sdl_window()) : 0;
    event sent = {.bytes = {0}};
    sent.type = !clicks ? EVENT_MOUSE_MOTION : down ? EVENT_MOUSE_DOWN : EVENT_MOUSE_UP;
    if (sdl_version == 2) {
        sent.mouse2.window = window;
        sent.mouse2.button = sent.mouse2.clicks = clicks;
        sent.mouse2.down = down;
        sent.mouse2.x = x;
        sent.mouse2.y = y;
    } else {
        sent.mouse3.window = window;
        sent.mouse3.button = sent.mouse3.clicks = clicks;
        sent.mouse3.down = down;
        sent.mouse3.x = (float)x;
        sent.mouse3.y = (float)y;
    }
    push_event(&sent);
}

/* Looking for input. */

static void pump_events(void) {
    program_note_poll(&sdl_platform);
    sdl.PumpEvents();
}

static int poll_event(void *out) {
    program_note_poll(&sdl_platform);
    return sdl.PollEvent(out) & 1;
}

/* No key comes but between frames, so frames pass while the game waits for one. */
static int wait_event_timeout(void *out, int milliseconds) {
    double until = whole_now() + milliseconds / 1e3;
    /* NOLINTNEXTLINE(misc-redundant-expression): each call takes an event. */
    while (!(poll_event(out) || poll_event(out))) { /* the first may only end a round of polling */
        double left = until - whole_now();
        if (milliseconds >= 0 && left < program_tick_seconds()) {
            if (left > 0) sdl.Delay((uint32_t)(left * 1e3 + 0.5));
            return false;
        }
        program_end_frame(&sdl_platform);
    }
    return true;
}

static int wait_event(void *out) {
    return wait_event_timeout(out, -1);
}

/* In a window. */

static sdl_filter games_filter;
static void *games_context;

static struct control {
    const key *which;
    const char *name; /* if it is no key */
    bool down, repeats;
} waiting[MOST_WAITING];
static size_t waiting_count;

static struct control control_of(const event *real) {
    bool is_sdl2 = sdl_version == 2;
    int change = is_sdl2 && real->type == EVENT_WINDOW_OF_SDL2 ? real->window2.change : 0;
    if (real->type == EVENT_QUIT || real->type == EVENT_CLOSE_REQUESTED || change == CLOSE_IN_SDL2)
        return (struct control){.name = WINDOW_CLOSED};
    if (real->type == EVENT_FOCUS_LOST || change == FOCUS_LOST_IN_SDL2)
        return (struct control){.name = WINDOW_UNFOCUSED};
    if (real->type != EVENT_KEY_DOWN && real->type != EVENT_KEY_UP) return (struct control){0};
    return (struct control){
        .which = key_with_scancode(is_sdl2 ? real->key2.scancode : real->key3.scancode),
        .down = real->type == EVENT_KEY_DOWN,
        .repeats = is_sdl2 ? real->key2.repeats : real->key3.repeats};
}

static int divert(void *unused, void *queued) {
    (void)unused;
    const event *real = queued;
    if (!is_sending) {
        struct control moved = control_of(real);
        if ((moved.which || moved.name) && waiting_count < MOST_WAITING)
            waiting[waiting_count++] = moved;
        if (moved.name || (real->type >= EVENT_KEY_DOWN && real->type < EVENT_CLIPBOARD))
            return false;
    }
    return games_filter ? games_filter(games_context, queued) : true;
}

static void set_event_filter(sdl_filter filter, void *context) {
    games_filter = filter;
    games_context = context;
}

void sdl_divert_input(void) {
    sdl.SetEventFilter(divert, NULL);
}

void sdl_note_controls(void) {
    sdl.PumpEvents();
    for (const struct control *moved = waiting; moved < waiting + waiting_count; moved++) {
        if (moved->which) program_note_key(moved->which, moved->down, moved->repeats);
        if (moved->name) program_note_control(moved->name);
    }
    waiting_count = 0;
}

void sdl_input_open(sdl_functions *replaced) {
    keyboard = whole_allocate(SCANCODES);
    replaced->GetKeyboardState = get_keyboard_state;
    mouse = whole_allocate(sizeof *mouse);
    replaced->GetMouseState2 = get_mouse_state2;
    replaced->GetMouseState3 = get_mouse_state3;
    replaced->GetModState = get_modifiers;
    replaced->PumpEvents = pump_events;
    replaced->PollEvent = poll_event;
    replaced->WaitEvent = wait_event;
    replaced->WaitEventTimeout = wait_event_timeout;
    if (program_in_window) replaced->SetEventFilter = set_event_filter;
}
