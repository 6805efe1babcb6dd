/* Which keys and pad buttons press a game's buttons, chosen from the buttons' names. */
#ifndef PLAY_BINDINGS_H
#define PLAY_BINDINGS_H

#include "play/scene.h"

typedef struct bindings {
    uint32_t presses[CONTROL_COUNT]; /* for each control, the bit of its button, or 0 */
    uint32_t main_action;            /* jump, or else the first button that is no direction */
} bindings;

/* Every button gets a key, and none gets one of the window's own. */
bindings bindings_choose(const string_list *buttons);

/* The names of the keys, or else of the pad's buttons, that press `button`. Release with
 * string_list_free. */
string_list bindings_names(const bindings *bound, size_t button, bool on_pad);

#endif
