/* Which node of a Godot project is the player, which scenes are levels, and where they end. These
 * are guesses, from classes and names, and from which code reads the input. */
#pragma once

#include "init/godot/loader.h"

#define LOST_SCENE_NAMES "(?i)game[_ -]?over|death|dead|lose|lost|defeat"

typedef LIST(const godot_scene *) scene_list;

/* Borrows from the outline. */
typedef struct godot_roles {
    const godot_outline *project;
    const godot_node *player; /* or NULL, and then so are the next two */
    const godot_scene *player_scene;
    char *player_code; /* with that of the nodes under it */
    godot_loader loader;
    scene_list levels;
    const char *goal;  /* a node's name, or NULL */
    char *goal_code;   /* NULL if there is no goal */
    bool goal_is_area; /* an Area2D, which every level has */
} godot_roles;

godot_roles roles_guess(const godot_outline *project);
void roles_free(godot_roles *roles);

/* If there are any, `*name` becomes that of the first. */
size_t count_players(const godot_roles *roles, const godot_scene *scene, const char **name);

/* The code that may read the player's buttons: the player's own, and that of the bodies and areas
 * in the levels, such as doors and crates. It is empty if there is no player. For free(). */
char *controls_code(const godot_roles *roles);

/* Whether the scene holds exactly one player, or has a script that makes one. */
bool has_player(const godot_roles *roles, const godot_scene *scene);
