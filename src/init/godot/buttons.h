/* The buttons of a Godot game, from the input actions and keys that its player's code reads. */
#pragma once

#include "init/godot/outline.h"

typedef struct godot_buttons {
    string_list names, inputs; /* in pairs; an input is GDScript: "move_left" in quotes, or KEY_A */
    string_list doubtful;      /* those of the inputs that seem not to move the player */
    string_list left_out;      /* inputs that are read too, for which there was no room */
} godot_buttons;

godot_buttons buttons_guess(const godot_outline *project, const char *code);
void buttons_free(godot_buttons *buttons);

/* `string` as a GDScript literal, for free(). */
char *gdscript_quote(const char *string);
