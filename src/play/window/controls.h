/* SDL's keyboard, mouse and gamepads, as control events. All pads act as one, and a pad's left
 * stick is a second D-pad. */
#pragma once

#include <SDL.h>

#include "play/scene.h"

typedef struct pad {
    SDL_GameController *device;
    SDL_JoystickID id;
    uint32_t buttons, axes; /* the controls that each holds down, as bits from PAD_LEFT */
} pad;

/* Empty when zeroed. Release it with controls_free. */
typedef struct controls {
    LIST(pad) pads;
    uint32_t held; /* by any pad */
} controls;

/* Adds what `event` means to `input`. `time` is when it happened. */
void controls_handle(controls *self, const SDL_Event *event, double time, window_input *input);

void controls_free(controls *self);
