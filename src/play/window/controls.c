#include "play/window/controls.h"

/* Hysteresis: an axis is released at less tilt than presses it, so that jitter is one press. */
enum { AXIS_PRESSES = 14000, AXIS_HOLDS = 10000 };

static const struct {
    SDL_Keycode code;
    control which;
} named_keys[] = {
    {SDLK_LEFT, KEY_LEFT},          {SDLK_RIGHT, KEY_RIGHT},    {SDLK_UP, KEY_UP},
    {SDLK_DOWN, KEY_DOWN},          {SDLK_LSHIFT, KEY_SHIFT},   {SDLK_RSHIFT, KEY_SHIFT},
    {SDLK_HOME, KEY_HOME},          {SDLK_END, KEY_END},        {SDLK_PAGEUP, KEY_PAGE_UP},
    {SDLK_PAGEDOWN, KEY_PAGE_DOWN}, {SDLK_KP_ENTER, KEY_ENTER}, {SDLK_F1, KEY_TAB},
};

static const control pad_buttons[] = {
    [SDL_CONTROLLER_BUTTON_A] = PAD_A,
    [SDL_CONTROLLER_BUTTON_B] = PAD_B,
    [SDL_CONTROLLER_BUTTON_X] = PAD_X,
    [SDL_CONTROLLER_BUTTON_Y] = PAD_Y,
    [SDL_CONTROLLER_BUTTON_BACK] = PAD_BACK,
    [SDL_CONTROLLER_BUTTON_START] = PAD_START,
    [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = PAD_LB,
    [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = PAD_RB,
    [SDL_CONTROLLER_BUTTON_DPAD_UP] = PAD_UP,
    [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = PAD_DOWN,
    [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = PAD_LEFT,
    [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = PAD_RIGHT,
};

/* At each axis's negative end, and at its positive end. */
static const control pad_axes[][2] = {
    [SDL_CONTROLLER_AXIS_LEFTX] = {PAD_LEFT, PAD_RIGHT},
    [SDL_CONTROLLER_AXIS_LEFTY] = {PAD_UP, PAD_DOWN},
    [SDL_CONTROLLER_AXIS_TRIGGERLEFT] = {CONTROL_NONE, PAD_LT},
    [SDL_CONTROLLER_AXIS_TRIGGERRIGHT] = {CONTROL_NONE, PAD_RT},
};

static control control_of_key(SDL_Keysym key) {
    for (size_t i = 0; i < COUNT_OF(named_keys); i++)
        if (named_keys[i].code == key.sym) return named_keys[i].which;
    if (key.sym > 0 && key.sym < KEY_LEFT) return (control)key.sym;
    /* A layout without Latin letters has them where an American one does. */
    if (key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z)
        return (control)('a' + key.scancode - SDL_SCANCODE_A);
    if (key.scancode == SDL_SCANCODE_COMMA) return (control)',';
    return key.scancode == SDL_SCANCODE_PERIOD ? (control)'.' : CONTROL_NONE;
}

static void add(window_input *input, double time, control which, control_action action) {
    if (which != CONTROL_NONE) LIST_PUSH(&input->events, (control_event){time, which, action});
}

static uint32_t bit_of(control which) {
    return which == CONTROL_NONE ? 0 : 1u << (which - PAD_LEFT);
}

static void set_bit(uint32_t *bits, control which, bool down) {
    *bits = down ? *bits | bit_of(which) : *bits & ~bit_of(which);
}

static pad *find_pad(controls *self, SDL_JoystickID id) {
    for (size_t i = 0; i < self->pads.count; i++)
        if (self->pads.items[i].id == id) return &self->pads.items[i];
    return NULL;
}

static void plug_in(controls *self, int index) {
    SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(index);
    SDL_GameController *device = find_pad(self, id) ? NULL : SDL_GameControllerOpen(index);
    if (device) LIST_PUSH(&self->pads, (pad){.device = device, .id = id});
}

static void unplug(controls *self, pad *gone) {
    if (!gone) return;
    SDL_GameControllerClose(gone->device);
    *gone = self->pads.items[--self->pads.count];
}

static void move_axis(pad *moved, const SDL_ControllerAxisEvent *event) {
    if (!moved || event->axis >= COUNT_OF(pad_axes)) return;
    for (int end = 0; end < 2; end++) {
        control which = pad_axes[event->axis][end];
        int needed = moved->axes & bit_of(which) ? AXIS_HOLDS : AXIS_PRESSES;
        set_bit(&moved->axes, which, (end ? event->value : -event->value) > needed);
    }
}

void controls_handle(controls *self, const SDL_Event *event, double time, window_input *input) {
    switch (event->type) {
    case SDL_KEYDOWN:
        /* Alt+Tab and the like are for the desktop. */
        if (event->key.keysym.mod & (KMOD_LALT | KMOD_GUI)) break;
        add(input, time, control_of_key(event->key.keysym),
            event->key.repeat ? CONTROL_REPEAT : CONTROL_DOWN);
        break;
    case SDL_KEYUP:
        add(input, time, control_of_key(event->key.keysym), CONTROL_UP);
        break;
    case SDL_MOUSEMOTION:
        input->state.mouse = (point){event->motion.x, event->motion.y};
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        input->state.mouse = (point){event->button.x, event->button.y};
        if (event->button.button == SDL_BUTTON_LEFT)
            add(input, time, MOUSE_BUTTON, event->button.state ? CONTROL_DOWN : CONTROL_UP);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        plug_in(self, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug(self, find_pad(self, event->cdevice.which));
        break;
    case SDL_CONTROLLERAXISMOTION:
        move_axis(find_pad(self, event->caxis.which), &event->caxis);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP: {
        pad *pressed = find_pad(self, event->cbutton.which);
        if (pressed && event->cbutton.button < COUNT_OF(pad_buttons))
            set_bit(&pressed->buttons, pad_buttons[event->cbutton.button], event->cbutton.state);
        break;
    }
    case SDL_QUIT:
        input->state.closed = true;
        break;
    }

    uint32_t held = 0;
    for (size_t i = 0; i < self->pads.count; i++)
        held |= self->pads.items[i].buttons | self->pads.items[i].axes;
    for (control which = PAD_LEFT; which <= PAD_START; which++)
        if ((held ^ self->held) & bit_of(which))
            add(input, time, which, held & bit_of(which) ? CONTROL_DOWN : CONTROL_UP);
    self->held = held;
    input->state.has_pad = self->pads.count > 0;
}

void controls_free(controls *self) {
    while (self->pads.count) unplug(self, self->pads.items);
    LIST_FREE(&self->pads);
}
