#include "init/godot/outline.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "init/match.h"
#include "init/scan.h"

enum { FOLDER_DEPTH = 12 };

/* Godot leaves out a folder that holds a .gdignore, and add-ons are not the user's own. */
static bool is_left_out(const folder_scan *scan, const char *path) {
    bool left_out = strncmp(path, "addons/", strlen("addons/")) == 0;
    for (const char *end = path; !left_out && (end = strchr(end, '/')); end++) {
        char *marker = string_format("%s/%.*s/.gdignore", scan->folder, (int)(end - path), path);
        left_out = file_exists(marker);
        free(marker);
    }
    return left_out;
}

static void add_script(godot_outline *project, const char *path, char *uid, const char *source) {
    text code = {0};
    char quote = 0;
    for (const char *at = source; *at; at++) {
        if (*at == '#' && !quote) at = strchrnul(at, '\n');
        if (!*at) break;
        if (*at == quote || *at == '\n') {
            quote = 0;
        } else if (!quote && strchr("\"'", *at)) {
            quote = *at;
        }
        text_add(&code, at, 1);
    }
    godot_script script = {string_copy(path), uid, text_take(&code), NULL};
    script.class_name = match_first(script.code, "\\bclass_name +(\\w+)");
    LIST_PUSH(&project->scripts, script);
}

/* The scripts that are built into a scene count as one. */
static void add_built_in_scripts(godot_outline *project, const godot_scene *scene) {
    static const char opening[] = "\nscript/source = \"";
    text source = {0};
    for (const char *at = scene->content; (at = strstr(at, opening));) {
        for (at += strlen(opening); *at && *at != '"'; at++) {
            if (*at == '\\' && at[1]) at++;
            text_add(&source, at, 1);
        }
        text_printf(&source, "\n");
    }
    if (source.count) add_script(project, scene->path, NULL, source.items);
    LIST_FREE(&source);
}

static bool is_reference_to(const char *reference, const char *path, const char *uid) {
    if (strncmp(reference, "res://", strlen("res://")) == 0)
        return strcmp(reference + strlen("res://"), path) == 0;
    return strcmp(reference, path) == 0 || (uid && strcmp(reference, uid) == 0);
}

static const godot_scene *find_scene(const godot_outline *project, const char *reference) {
    for (size_t i = 0; reference && i < project->scenes.count; i++) {
        const godot_scene *scene = &project->scenes.items[i];
        if (is_reference_to(reference, scene->path, scene->uid)) return scene;
    }
    return NULL;
}

/* By its path, uid or class name. */
static const godot_script *find_script(const godot_outline *project, const char *reference) {
    for (size_t i = 0; reference && i < project->scripts.count; i++) {
        const godot_script *script = &project->scripts.items[i];
        if (is_reference_to(reference, script->path, script->uid) ||
            (script->class_name && strcmp(script->class_name, reference) == 0))
            return script;
    }
    return NULL;
}

/* The quoted value after `opening` on the line at `line`, for free(), or NULL. */
static char *quoted_after(const char *line, const char *opening) {
    const char *at = memmem(line, strcspn(line, "\n"), opening, strlen(opening));
    if (!at) return NULL;
    at += strlen(opening);
    at += strspn(at, " ");
    if (*at++ != '"') return NULL;
    return string_format("%.*s", (int)strcspn(at, "\"\n"), at);
}

/* Gives `node` the scene or script that the ExtResource on `line` stands for. The uid goes first,
 * as in Godot, since the path is stale once a file has been moved. */
static void link_resource(const godot_outline *project, const godot_scene *scene, const char *line,
                          godot_node *node) {
    char *id = quoted_after(line, "ExtResource(");
    if (!id) return;
    char *attribute = string_format(" id=\"%s\"", id);
    const char *at = scene->content;
    while ((at = strstr(at + 1, "\n[ext_resource "))) {
        if (!memmem(at, strcspn(at + 1, "\n") + 1, attribute, strlen(attribute))) continue;
        char *uid = quoted_after(at + 1, " uid="), *path = quoted_after(at + 1, " path=");
        const godot_scene *instance = find_scene(project, uid);
        const godot_script *script = find_script(project, uid);
        if (*line == '[') node->instance = instance ? instance : find_scene(project, path);
        if (*line != '[') node->script = script ? script : find_script(project, path);
        free(path);
        free(uid);
        break;
    }
    free(attribute);
    free(id);
}

/* Godot refuses a scene that holds itself. Only the nodes read so far count here, so the link that
 * is dropped is the one that would close the cycle. */
static bool contains(const godot_scene *scene, const godot_scene *inner, bool *seen,
                     const godot_scene *first) {
    if (scene == inner) return true;
    if (seen[scene - first]) return false;
    seen[scene - first] = true;
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const godot_scene *instance = scene->nodes.items[i].instance;
        if (instance && contains(instance, inner, seen, first)) return true;
    }
    return false;
}

static void read_nodes(const godot_outline *project, godot_scene *scene) {
    for (const char *line = scene->content; (line = strchr(line, '\n'));) {
        line++;
        if (string_starts_with(line, "[node ")) {
            godot_node node = {.name = quoted_after(line, " name="),
                               .type = quoted_after(line, " type=")};
            if (!node.name) node.name = string_copy("");
            char *parent = quoted_after(line, " parent=");
            node.path = parent ? string_format("%s%s/%s", strcmp(parent, ".") ? "./" : "", parent,
                                               node.name)
                               : string_copy(".");
            free(parent);
            link_resource(project, scene, line, &node);
            bool *seen = memory_new(project->scenes.count, sizeof *seen);
            if (node.instance && contains(node.instance, scene, seen, project->scenes.items))
                node.instance = NULL;
            free(seen);
            LIST_PUSH(&scene->nodes, node);
        } else if (scene->nodes.count && string_starts_with(line, "script = SubResource(")) {
            LIST_LAST(&scene->nodes).script = find_script(project, scene->path);
        } else if (scene->nodes.count && string_starts_with(line, "script = ")) {
            link_resource(project, scene, line, &LIST_LAST(&scene->nodes));
        }
    }
}

static void read_settings(godot_outline *project, char *settings) {
    const char *section = "";
    for (char *line; (line = strsep(&settings, "\n"));) {
        line += strspn(line, " \t");
        if (*line == '[') section = line;
        char *key = match_first(line, "^(\"[^\"]+\"|[^ \t;\"=]+)[ \t]*=");
        if (!key) continue;
        char *name = *key == '"' ? quoted_after(key, "") : string_copy(key);
        char *value = match_first(line, "=[ \t]*\"\\*?([^\"]*)\"");
        if (strcmp(name, "config_version") == 0) {
            project->config_version = (int)strtol(strchr(line, '=') + 1, NULL, 10);
        } else if (string_starts_with(section, "[application]") &&
                   strcmp(name, "run/main_scene") == 0) {
            project->main = find_scene(project, value);
        } else if (string_starts_with(section, "[input]")) {
            string_list_add(&project->actions, name);
        } else if (string_starts_with(section, "[autoload]")) {
            const godot_scene *instance = find_scene(project, value);
            LIST_PUSH(&project->autoloads,
                      (godot_node){.name = string_copy(name),
                                   .instance = instance,
                                   .script = instance ? NULL : find_script(project, value)});
        }
        free(value);
        free(name);
        free(key);
    }
}

godot_outline outline_read(const char *folder) {
    godot_outline project = {0};
    folder_scan scan = scan_make(folder, FOLDER_DEPTH);
    if (scan.files.count)
        qsort((void *)scan.files.items, scan.files.count, sizeof(char *), strings_natural_order);
    for (size_t i = 0; i < scan.files.count; i++) {
        const char *path = scan.files.items[i];
        if (!path_is_named(path, PATTERNS("*.gd", "*.tscn")) || is_left_out(&scan, path)) continue;
        char *content = scan_read(&scan, path);
        if (path_ends_with(path, ".gd")) {
            char *uid_path = string_format("%s.uid", path), *uid = scan_read(&scan, uid_path);
            add_script(&project, path, match_first(uid, "(uid://\\w+)"), content);
            free(uid);
            free(uid_path);
        } else if (strstr(content, "\n[node ")) {
            LIST_PUSH(&project.scenes, (godot_scene){.path = string_copy(path),
                                                     .uid = quoted_after(content, " uid="),
                                                     .content = string_copy(content)});
            add_built_in_scripts(&project, &LIST_LAST(&project.scenes));
        }
        free(content);
    }
    /* The lists have stopped growing, so pointers into them last. */
    for (size_t i = 0; i < project.scenes.count; i++)
        read_nodes(&project, &project.scenes.items[i]);
    char *settings = scan_read(&scan, "project.godot");
    read_settings(&project, settings);
    free(settings);
    scan_free(&scan);
    return project;
}

static void nodes_free(godot_node *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free(nodes[i].name);
        free(nodes[i].path);
        free(nodes[i].type);
    }
    free(nodes);
}

void outline_free(godot_outline *project) {
    for (size_t i = 0; i < project->scripts.count; i++) {
        godot_script *script = &project->scripts.items[i];
        free(script->path);
        free(script->uid);
        free(script->code);
        free(script->class_name);
    }
    for (size_t i = 0; i < project->scenes.count; i++) {
        godot_scene *scene = &project->scenes.items[i];
        free(scene->path);
        free(scene->uid);
        free(scene->content);
        nodes_free(scene->nodes.items, scene->nodes.count);
    }
    nodes_free(project->autoloads.items, project->autoloads.count);
    LIST_FREE(&project->scripts);
    LIST_FREE(&project->scenes);
    string_list_free(&project->actions);
}

const char *node_type(const godot_node *node) {
    while (!node->type && node->instance) node = node->instance->nodes.items;
    return node->type ? node->type : "";
}

const godot_script *node_script(const godot_node *node) {
    while (!node->script && node->instance) node = node->instance->nodes.items;
    return node->script;
}

/* An instance and the root of its scene are one node, so the root is left out. */
static void add_children(const godot_scene *scene, const godot_node *top, node_list *out) {
    size_t size = strlen(top->path);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const godot_node *node = &scene->nodes.items[i];
        bool under = strncmp(node->path, top->path, size) == 0 && node->path[size] == '/';
        if (under) LIST_PUSH(out, node);
        if ((under || node == top) && node->instance)
            add_children(node->instance, node->instance->nodes.items, out);
    }
}

void node_list_subtree(const godot_scene *scene, const godot_node *top, node_list *out) {
    LIST_PUSH(out, top);
    add_children(scene, top, out);
}

node_list scene_nodes(const godot_scene *scene) {
    node_list nodes = {0};
    node_list_subtree(scene, scene->nodes.items, &nodes);
    return nodes;
}

char *node_code(const godot_outline *project, const godot_node *node) {
    text code = {0};
    string_list references = {0};
    if (node_script(node)) string_list_add(&references, node_script(node)->path);
    for (size_t i = 0; i < references.count; i++) {
        const godot_script *script = find_script(project, references.items[i]);
        if (!script) continue;
        text_printf(&code, "%s\n", script->code);
        match_all(script->code, "\\bextends +[\"']?([^\"'\n]*\\w)", &references);
        match_all(script->code, "\\b(\\w+)\\.new\\(", &references);
        match_all(script->code, "load\\(\"([^\"]+\\.gd)\"", &references);
    }
    string_list_free(&references);
    return text_take(&code);
}

bool scene_is_named_in(const godot_scene *scene, const char *source) {
    char *path = string_format("res://%s", scene->path);
    bool named = strstr(source, path) || (scene->uid && strstr(source, scene->uid));
    free(path);
    return named;
}
