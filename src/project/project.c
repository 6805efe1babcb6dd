#include "project/project.h"

#include <stddef.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "project/config.h"
#include "project/levels.h"

enum { VERSION = 1, MOST_BYTES = 1 << 20 };

static bool read_version(const config_value *value, error *why) {
    uint64_t version;
    if (!number_parse_count(value->typed, 1, UINT32_MAX, &version, why)) return false;
    return version <= VERSION ||
           FAIL(why, "%s needs a newer Foothold; this one reads version %d", value->typed, VERSION);
}

/* A path from the project's folder. It may have been typed on Windows. */
static char *absolute_path(const config_value *value) {
    const project *opened = value->record;
    char *typed = string_copy(value->typed);
    for (char *slash = typed; (slash = strchr(slash, '\\'));) *slash = '/';
    char *joined = path_join(opened->folder, typed), *absolute = path_absolute(joined);
    free(joined);
    free(typed);
    return absolute;
}

static bool read_path(const config_value *value, error *why) {
    (void)why;
    char **field = value->field;
    free(*field);
    *field = absolute_path(value);
    return true;
}

/* One of a JavaScript game's files, which are never built and so must be there. */
static bool find_source(const config_value *value, char **relative, error *why) {
    const project *opened = value->record;
    char *absolute = absolute_path(value);
    bool exists = file_exists(absolute);
    *relative = path_relative(opened->folder, absolute);
    free(absolute);
    if (strncmp(*relative, "../", 3) == 0)
        return FAIL(why, "%s is outside this file's folder, which is all that the game may read",
                    value->typed);
    return exists || FAIL(why, "there is no file %s", value->typed);
}

static bool read_source(const config_value *value, error *why) {
    return find_source(value, value->field, why);
}

static bool read_script(const config_value *value, error *why) {
    project *opened = value->record;
    LIST_PUSH(&opened->scripts, NULL);
    return find_source(value, &LIST_LAST(&opened->scripts), why);
}

static bool read_module(const config_value *value, error *why) {
    project *opened = value->record;
    opened->module_from = string_copy(value->from);
    return read_path(value, why);
}

static bool read_level(const config_value *value, error *why) {
    project *opened = value->record;
    return levels_add(&opened->levels, opened->folder, value->typed, why);
}

static bool read_input(const config_value *value, error *why) {
    (void)why;
    project *opened = value->record;
    if (!opened->inputs_from) opened->inputs_from = string_copy(value->from);
    string_list_add(&opened->inputs, value->typed);
    return true;
}

#define FIELD(member) .name = #member, .offset = offsetof(project, member)

static const config_key game_keys[] = {
    {.name = "version", .read = read_version},
    {FIELD(module), .read = read_module},
    {FIELD(page), .read = read_source},
    {FIELD(scripts), .read = read_script, .list = true},
    {FIELD(adapter), .read = read_source},
    {FIELD(levels), .read = read_level, .list = true},
    {FIELD(inputs), .read = read_input, .list = true},
    {FIELD(routes), .read = read_path},
    {FIELD(unit), .read = config_read_string},
};

static const config_key check_keys[] = {
    {FIELD(seed), .read = config_read_count, .least = 0, .most = 0x1p64},
    {FIELD(budget), .read = config_read_count, .least = 1, .most = 1e15},
    {FIELD(memory_mb), .read = config_read_count, .least = 1, .most = 1 << 24},
    {FIELD(hang_seconds), .read = config_read_number, .least = 0.01, .most = 86400},
    {FIELD(wait_seconds), .read = config_read_number, .least = 0, .most = 86400},
};

static void *open_rules(void *root, const char *level, const char *from, error *why) {
    (void)why;
    return rulebook_add(&((project *)root)->rules, level, from);
}

/* The target keeps its own name, so that a linked file means the place where the link is. */
static project with_defaults(const char *target) {
    char *typed_folder = path_folder(target), *folder = path_absolute(typed_folder);
    free(typed_folder);
    return (project){.target = path_join(folder, path_name(target)),
                     .folder = folder,
                     .unit = string_copy("px"),
                     .seed = 1,
                     .memory_mb = 1024,
                     .hang_seconds = 5,
                     .wait_seconds = 60};
}

static bool check_game(const char *path, const project *opened, error *why) {
    bool has_scripts = opened->page || opened->scripts.count;
    if (opened->module && (has_scripts || opened->adapter))
        return FAIL(why,
                    "%s: a game has a module, or else a page, scripts and an adapter; not both",
                    opened->module_from);
    if (!opened->module && !has_scripts)
        return FAIL(why,
                    "%s: names no game; add \"module = PATH.so\" or \"page = index.html\" under "
                    "[game]",
                    path);
    return opened->module || opened->adapter ||
           FAIL(why, "%s: a JavaScript game needs \"adapter = FILE.js\" under [game]", path);
}

bool project_parse(const char *path, const char *bytes, size_t size, project *out, error *why) {
    const config_section sections[] = {
        {.kind = "game", .keys = game_keys, .key_count = COUNT_OF(game_keys)},
        {.kind = "check", .keys = check_keys, .key_count = COUNT_OF(check_keys)},
        {"rules", rule_keys, RULE_KEYS, CONFIG_MAY_BE_NAMED, open_rules},
        {"bot", bot_keys, COUNT_OF(bot_keys), CONFIG_NAMED, bots_open},
        mutant_section,
    };
    *out = with_defaults(path);
    out->routes = path_join(out->folder, "routes");
    if (!config_parse(path, bytes, size, sections, COUNT_OF(sections), out, why)) return false;
    return check_game(path, out, why) && bots_check(&out->bots, why);
}

static void open_module(const char *path, project *out) {
    *out = with_defaults(path);
    free(out->folder);
    out->folder = path_absolute(".");
    out->module = string_copy(out->target);
    int stem = (int)(strlen(out->module) - strlen(".so"));
    out->routes = string_format("%.*s-routes", stem, out->module);
}

static bool open_config(const char *path, project *out, error *why) {
    text content = {0};
    bool ok = file_read(path, MOST_BYTES, &content, why) &&
              project_parse(path, content.items, content.count, out, why);
    LIST_FREE(&content);
    return ok;
}

static bool open_folder(const char *folder, project *out, error *why) {
    char *path = path_join(folder, PROJECT_FILE);
    bool ok = file_exists(path)
                  ? open_config(path, out, why)
                  : FAIL(why, "%s has no %s; name a folder that has one, or a game's .so file",
                         strcmp(folder, ".") == 0 ? "the current folder" : folder, PROJECT_FILE);
    free(path);
    return ok;
}

bool project_open(const char *target, project *out, error *why) {
    *out = (project){0};
    if (folder_exists(target)) return open_folder(target, out, why);
    if (path_ends_with(target, ".so")) {
        open_module(target, out);
        return true;
    }
    if (open_config(target, out, why)) return true;
    if (path_ends_with(target, ".ini")) return false;
    return FAIL(why, "%s (a target is a %s, its folder, or a game's .so file)", why->message,
                PROJECT_FILE);
}

void project_free(project *opened) {
    free(opened->target);
    free(opened->folder);
    free(opened->module);
    free(opened->module_from);
    free(opened->page);
    string_list_free(&opened->scripts);
    free(opened->adapter);
    free(opened->routes);
    string_list_free(&opened->levels);
    string_list_free(&opened->inputs);
    free(opened->inputs_from);
    free(opened->unit);
    bots_free(&opened->bots);
    mutants_free(&opened->mutants);
    rulebook_free(&opened->rules);
    *opened = (project){0};
}
