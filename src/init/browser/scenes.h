/* The scenes of a Phaser game, by their keys, and which of them are its levels. */
#pragma once

#include "base/text.h"

typedef struct scene_keys {
    string_list levels, others;
} scene_keys;

/* Phaser 3 and later. A level is a scene whose class, or a base of that, has code that fits the
 * pattern `makes_player`. */
scene_keys scenes_find(const char *code, const char *makes_player);

/* Phaser 2, which calls them states. A level is told by its key. */
scene_keys scenes_find_states(const char *code);

void scene_keys_free(scene_keys *keys);
