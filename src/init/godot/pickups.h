/* What there is to collect in a Godot project's levels, and whether the game counts it. These are
 * guesses, from names and from code. Each is a group's name or a scene's res:// path, as the
 * adapter's `foothold.remaining` takes them. */
#pragma once

#include "init/godot/roles.h"

typedef struct godot_pickups {
    char *commonest;    /* the coin, or the like, that the levels hold most of; or NULL */
    string_list needed; /* what may open a way: keys, abilities, and whatever is counted */
} godot_pickups;

godot_pickups pickups_guess(const godot_roles *roles);
void pickups_free(godot_pickups *pickups);

/* Whether an exit with this code seems to wait for a key, or for a count of something. */
bool code_has_lock(const char *code);
