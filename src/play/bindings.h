/* Which keys and pad buttons press a game's buttons, chosen from the buttons' names. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* A key that types a character is that character, in lower case. Others follow. */
typedef enum control {
    CONTROL_NONE,
    KEY_TAB = '\t',
    KEY_ENTER = '\r',
    KEY_ESCAPE = 27,
    KEY_LEFT = 128,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_SHIFT,
    KEY_HOME,
    KEY_END,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    PAD_LEFT,
    PAD_RIGHT,
    PAD_UP,
    PAD_DOWN,
    PAD_A,
    PAD_B,
    PAD_X,
    PAD_Y,
    PAD_LB,
    PAD_RB,
    PAD_LT,
    PAD_RT,
    PAD_BACK,
    PAD_START,
    MOUSE_BUTTON,
    /* A game's own window knows its bindings, and reports button i as this control plus i. */
    GAME_BUTTON,
    CONTROL_COUNT = GAME_BUTTON + 32
} control;

typedef struct bindings {
    uint32_t presses[CONTROL_COUNT]; /* for each control, the bit of its button, or 0 */
    uint32_t main_action;            /* jump, or else the first button that is no direction */
} bindings;

/* Every button gets a key, and none gets one of the window's own. */
bindings bindings_choose(const string_list *buttons);

/* For a game's own window: only GAME_BUTTON and those after it press anything. */
bindings bindings_direct(const string_list *buttons);

/* The names of the keys, or else of the pad's buttons, that press `button`. Release with
 * string_list_free. */
string_list bindings_names(const bindings *bound, size_t button, bool on_pad);
