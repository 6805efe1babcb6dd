/* Some Godot games keep one scene, and a node of it loads each level. Such a level may do nothing
 * by itself, since it is often the loader that connects its enemies and its exit. */
#pragma once

#include "init/godot/outline.h"

typedef struct godot_loader {
    const godot_scene *host; /* NULL if the game has no loader, and then so are the rest */
    const godot_node *node;
    char *function;
    char *arguments; /* in GDScript, where `level` is a scene's path from the project's folder */
} godot_loader;

/* Borrows from the outline. */
godot_loader loader_guess(const godot_outline *project);
void loader_free(godot_loader *loader);
