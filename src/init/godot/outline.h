/* The outline of a Godot project, read from its text files with no engine: its scenes as lists of
 * nodes, its scripts, autoloads and input actions. What cannot be read is left out. */
#pragma once

#include "base/text.h"

typedef struct godot_script {
    char *path;       /* from the project's folder; that of its scene if it is built in */
    char *uid;        /* or NULL */
    char *code;       /* without comments */
    char *class_name; /* or NULL */
} godot_script;

typedef struct godot_scene godot_scene;

typedef struct godot_node {
    char *name;
    char *path;                  /* from the scene's root, which is "." */
    char *type;                  /* NULL if `instance` gives it */
    const godot_scene *instance; /* for a root, the scene that this one inherits; or NULL */
    const godot_script *script;  /* NULL if it has none, or that of `instance` */
} godot_node;

struct godot_scene {
    char *path, *uid, *content;
    LIST(godot_node) nodes; /* the root first; never empty */
};

typedef struct godot_outline {
    int config_version;
    LIST(godot_script) scripts;
    LIST(godot_scene) scenes; /* in natural order */
    const godot_scene *main;  /* or NULL */
    LIST(godot_node) autoloads;
    string_list actions;
} godot_outline;

typedef LIST(const godot_node *) node_list;

/* `folder` holds project.godot. */
godot_outline outline_read(const char *folder);
void outline_free(godot_outline *project);

/* A node's class and script, through any instances. They are "" and NULL if unknown. */
const char *node_type(const godot_node *node);
const godot_script *node_script(const godot_node *node);

/* Appends `top`, which is a node of `scene`, and all that is under it, through any instances. */
void node_list_subtree(const godot_scene *scene, const godot_node *top, node_list *out);

/* Every node of a scene, the root first. Release it with LIST_FREE. */
node_list scene_nodes(const godot_scene *scene);

/* The code of a node's script, and of the classes that it extends or makes objects of. For free().
 */
char *node_code(const godot_outline *project, const godot_node *node);

/* Whether `source`, a script or a scene, names `scene` by its path or its uid. */
bool scene_is_named_in(const godot_scene *scene, const char *source);
