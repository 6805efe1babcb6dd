#include "init/godot/roles.h"

#include <string.h>

#include "base/path.h"
#include "init/match.h"

static const char *const reads_input =
    "is_action|get_axis|get_vector|get_action_|key\\w*_pressed\\(";
static const char *const player_names = "(?i)player|hero|character";
static const char *const goal_names =
    "(?i)goal|exit|finish|door|portal|flag|trophy|victory|next_?level|level_?(end|complete)|"
    "^(end(ing)?|win)_?(zone|area|point)?$";
static const char *const menu_names = "(?i)menu|title|credits|splash|select|option|setting|screen";

static char *subtree_code(const godot_outline *project, const godot_scene *scene,
                          const godot_node *top) {
    node_list nodes = {0};
    node_list_subtree(scene, top, &nodes);
    text all = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        char *code = node_code(project, nodes.items[i]);
        text_printf(&all, "%s", code);
        free(code);
    }
    LIST_FREE(&nodes);
    return text_take(&all);
}

/* The player is a body that reads input, or failing that is named like one. Of several, it is the
 * one that most scenes use. */
static void find_player(godot_roles *roles) {
    size_t best = 0;
    for (size_t i = 0; i < roles->project->scenes.count; i++) {
        const godot_scene *scene = &roles->project->scenes.items[i];
        for (size_t j = 0; j < scene->nodes.count; j++) {
            const godot_node *node = &scene->nodes.items[j];
            if (!node->script && (!node->type || !strstr(node->type, "Body2D"))) continue;
            bool body = match_any(node_type(node), "^(Character|Rigid)Body2D$");
            bool named = match_any(node->name, player_names) ||
                         (node->script && match_any(path_name(node->script->path), player_names));
            if (!body && !(named && strstr(node_type(node), "2D"))) continue;
            char *code = subtree_code(roles->project, scene, node);
            bool reads = match_any(code, reads_input);
            size_t score = reads || (body && named) ? 4U * reads + 2U * body + named : 0;
            score *= roles->project->scenes.count + 1;
            for (size_t k = 0; score && j == 0 && k < roles->project->scenes.count; k++)
                score += scene_is_named_in(scene, roles->project->scenes.items[k].content);
            if (score > best) {
                best = score;
                roles->player_scene = scene;
                roles->player = node;
                free(roles->player_code);
                roles->player_code = string_copy(code);
            }
            free(code);
        }
    }
}

static bool is_player(const godot_roles *roles, const godot_node *node) {
    if (!roles->player) return false;
    if (node_script(roles->player)) return node_script(node) == node_script(roles->player);
    while (node != roles->player && node->instance) node = node->instance->nodes.items;
    return node == roles->player;
}

size_t count_players(const godot_roles *roles, const godot_scene *scene, const char **name) {
    node_list nodes = scene_nodes(scene);
    size_t count = 0;
    for (size_t i = 0; i < nodes.count; i++)
        if (is_player(roles, nodes.items[i]) && count++ == 0) *name = nodes.items[i]->name;
    LIST_FREE(&nodes);
    return count;
}

static bool has_ground(const godot_scene *scene) {
    node_list nodes = scene_nodes(scene);
    bool found = false;
    for (size_t i = 0; !found && i < nodes.count; i++) {
        const char *type = node_type(nodes.items[i]);
        found = strstr(type, "TileMap") || strstr(type, "StaticBody2D");
    }
    LIST_FREE(&nodes);
    return found;
}

bool has_player(const godot_roles *roles, const godot_scene *scene) {
    const char *name = NULL;
    size_t count = count_players(roles, scene, &name);
    if (count || !roles->player || roles->player != roles->player_scene->nodes.items)
        return count == 1;
    char *code = subtree_code(roles->project, scene, scene->nodes.items);
    bool makes = scene_is_named_in(roles->player_scene, code) ||
                 scene_is_named_in(roles->player_scene, scene->content);
    free(code);
    return makes;
}

char *controls_code(const godot_roles *roles) {
    text all = {0};
    string_list seen = {0};
    text_printf(&all, "%s", roles->player ? roles->player_code : "");
    for (size_t i = 0; roles->player && i < roles->levels.count; i++) {
        node_list nodes = scene_nodes(roles->levels.items[i]);
        for (size_t j = 1; j < nodes.count; j++) {
            const godot_node *node = nodes.items[j];
            const godot_script *script = node_script(node);
            if (!script || string_list_find(&seen, script->path) >= 0) continue;
            string_list_add(&seen, script->path);
            char *code = node_code(roles->project, node);
            if (match_any(node_type(node), "(Area|Body)2D") || match_any(code, "body_entered"))
                text_printf(&all, "%s", code);
            free(code);
        }
        LIST_FREE(&nodes);
    }
    string_list_free(&seen);
    return text_take(&all);
}

static bool is_numbered(const godot_scene *scene) {
    return match_any(scene->path, "(?i)(level|stage|world|map|room|lvl)[^/]*[0-9][^/]*$|"
                                  "(level|stage|map|room)s/[^/]*[0-9][^/]*$");
}

/* A base that other scenes inherit or hold is no level itself, unless it looks like one. */
static bool is_only_a_part(const godot_roles *roles, const godot_scene *scene) {
    if (scene == roles->project->main || is_numbered(scene)) return false;
    for (size_t i = 0; i < roles->project->scenes.count; i++) {
        const godot_scene *other = &roles->project->scenes.items[i];
        for (size_t j = 0; j < other->nodes.count; j++)
            if (other->nodes.items[j].instance == scene) return true;
    }
    return false;
}

static void find_levels(godot_roles *roles) {
    scene_list trials = {0}, given = {0};
    bool any_numbered = false;
    for (size_t i = 0; i < roles->project->scenes.count; i++) {
        const godot_scene *scene = &roles->project->scenes.items[i];
        const char *name = path_name(scene->path);
        if (is_player(roles, scene->nodes.items) || match_any(name, menu_names) ||
            is_only_a_part(roles, scene) || scene == roles->loader.host)
            continue;
        bool trial = scene != roles->project->main &&
                     match_any(scene->path, "(?i)(^|[^a-z])(test|debug|sandbox)|template");
        if (!has_player(roles, scene)) {
            if (!trial && is_numbered(scene) && has_ground(scene)) LIST_PUSH(&given, scene);
        } else if (trial) {
            LIST_PUSH(&trials, scene);
        } else {
            LIST_PUSH(&roles->levels, scene);
            any_numbered |= is_numbered(scene);
        }
    }
    /* Numbered scenes with no player of their own are given one by the game. */
    const scene_list *others = given.count && !any_numbered ? &given
                               : roles->levels.count        ? NULL
                                                            : &trials;
    if (others) roles->levels.count = 0;
    for (size_t i = 0; others && i < others->count; i++)
        LIST_PUSH(&roles->levels, others->items[i]);
    LIST_FREE(&given);
    LIST_FREE(&trials);
}

/* Touching it changes the scene, and not to one for a loss. */
static bool leads_on(const godot_script *script) {
    return script && strstr(script->code, "_entered") && strstr(script->code, "change_scene_to") &&
           !match_any(script->code, LOST_SCENE_NAMES "|kill|\\bdie");
}

/* By its name, or failing that by what it does. */
static const godot_node *find_goal(const godot_roles *roles, const godot_scene *level) {
    node_list nodes = scene_nodes(level);
    const godot_node *named = NULL, *leading = NULL;
    for (size_t i = 1; !named && i < nodes.count; i++) {
        const godot_node *node = nodes.items[i];
        const char *type = node_type(node);
        if (strcmp(type, "Area2D") != 0 && !(node->instance && strstr(type, "2D"))) continue;
        if (match_any(node->name, goal_names)) named = node;
        if (!leading && !is_player(roles, node) && leads_on(node_script(node))) leading = node;
    }
    LIST_FREE(&nodes);
    return named ? named : leading;
}

godot_roles roles_guess(const godot_outline *project) {
    godot_roles roles = {.project = project};
    find_player(&roles);
    roles.loader = loader_guess(project);
    find_levels(&roles);
    if (!roles.levels.count && roles.loader.host) {
        /* With no scene to give it, the loader is of no use, and its own scene may be the level. */
        loader_free(&roles.loader);
        roles.loader = (godot_loader){0};
        find_levels(&roles);
    }
    size_t areas = 0;
    for (size_t i = 0; i < roles.levels.count; i++) {
        const godot_node *goal = find_goal(&roles, roles.levels.items[i]);
        if (goal && !roles.goal) {
            roles.goal = goal->name;
            roles.goal_code = node_code(project, goal);
        }
        areas += goal && !strcmp(goal->name, roles.goal) && !strcmp(node_type(goal), "Area2D");
    }
    roles.goal_is_area = areas && areas == roles.levels.count;
    return roles;
}

void roles_free(godot_roles *roles) {
    free(roles->player_code);
    free(roles->goal_code);
    loader_free(&roles->loader);
    LIST_FREE(&roles->levels);
}
