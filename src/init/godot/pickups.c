#include "init/godot/pickups.h"

#include <string.h>

#include "base/path.h"
#include "init/match.h"

#define TREASURE "coin|gem|fruit|apple|cherr|star|crystal|diamond|orb|collect"

static const char *const treasure_names = "(?i)" TREASURE "|pick_?up|item";
static const char *const key_names = "(?i)(^|[^a-z])key|key\\.|double_?jump|dash|abilit";
static const char *const group_call = "get_nodes?_(count_)?in_group\\(";

/* As in `coins >= 10` or `score == total`, and not a test for a high score. */
static bool compares_count(const char *code) {
    string_list tests = {0};
    match_all(code, "(?i)(\\w*(" TREASURE "|score)\\w* *(==|>=) *[1-9a-z_$][a-z0-9_.]*)", &tests);
    bool found = false;
    for (size_t i = 0; !found && i < tests.count; i++)
        found = !match_any(tests.items[i], "(?i)high|best|start|(true|false|null)$");
    string_list_free(&tests);
    return found;
}

bool code_has_lock(const char *code) {
    return compares_count(code) || match_any(code, group_call) ||
           match_any(code, "(?i)\\bif\\b.*(locked|is_open|(\\b|_)keys?\\b)");
}

static void add_counted_groups(const char *code, string_list *out) {
    if (!match_any(code, "\\.size\\(\\)|\\.is_empty\\(\\)|\\blen\\(|get_node_count")) return;
    string_list groups = {0};
    match_all(code, "\\bget_node[s_count]*in_group\\(&?[\"']([^\"'\n]+)[\"']", &groups);
    for (size_t i = 0; i < groups.count; i++)
        if (!match_any(groups.items[i], "(?i)player|button|camera|bullet|spawn|point|persist") &&
            string_list_find(out, groups.items[i]) < 0)
            string_list_add(out, groups.items[i]);
    string_list_free(&groups);
}

/* It frees itself when touched, by its code or by an animation. */
static bool is_pickup(const godot_outline *project, const godot_scene *scene) {
    if (!match_any(node_type(scene->nodes.items), "^(Area|Node|Sprite|AnimatedSprite)2D$"))
        return false;
    char *code = node_code(project, scene->nodes.items);
    bool found = strstr(code, "_entered") &&
                 (strstr(code, "queue_free") || strstr(scene->content, "\"queue_free\""));
    free(code);
    return found;
}

static size_t count_instances(const godot_roles *roles, const godot_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < roles->levels.count; i++) {
        node_list nodes = scene_nodes(roles->levels.items[i]);
        for (size_t j = 0; j < nodes.count; j++) count += nodes.items[j]->instance == scene;
        LIST_FREE(&nodes);
    }
    return count;
}

godot_pickups pickups_guess(const godot_roles *roles) {
    const godot_outline *project = roles->project;
    godot_pickups pickups = {0};
    bool counted = false;
    for (size_t i = 0; i < project->scripts.count; i++) {
        add_counted_groups(project->scripts.items[i].code, &pickups.needed);
        counted |= compares_count(project->scripts.items[i].code);
    }
    size_t most = 0;
    for (size_t i = 0; i < project->scenes.count; i++) {
        const godot_scene *scene = &project->scenes.items[i];
        bool is_key = match_any(path_name(scene->path), key_names);
        if (!is_key && !match_any(scene->path, treasure_names)) continue;
        size_t count = is_pickup(project, scene) ? count_instances(roles, scene) : 0;
        if (count && is_key) {
            LIST_PUSH(&pickups.needed, string_format("res://%s", scene->path));
        } else if (count > most) {
            most = count;
            free(pickups.commonest);
            pickups.commonest = string_format("res://%s", scene->path);
        }
    }
    if (counted && pickups.commonest) string_list_add(&pickups.needed, pickups.commonest);
    return pickups;
}

void pickups_free(godot_pickups *pickups) {
    free(pickups->commonest);
    string_list_free(&pickups->needed);
}
