#include "project/project.h"

#include <stddef.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "project/config.h"
#include "project/levels.h"

enum { VERSION = 1, MOST_BYTES = 1 << 20, MOST_SECONDS = 1000 * 1000 * 1000 };

static bool read_version(const config_value *value, struct error *error) {
    uint64_t version;
    if (!number_parse_count(value->typed, 1, UINT32_MAX, &version, error)) return false;
    return version <= VERSION || FAIL(error, "%s needs a newer Foothold; this one reads version %d",
                                      value->typed, VERSION);
}

/* A path from the project's folder. It may have been typed on Windows. */
static char *absolute_path(const config_value *value) {
    const struct project *project = value->record;
    char *typed = string_copy(value->typed);
    for (char *slash = typed; (slash = strchr(slash, '\\'));) *slash = '/';
    char *joined = path_join(project->folder, typed), *absolute = path_absolute(joined);
    free(joined);
    free(typed);
    return absolute;
}

static bool read_path(const config_value *value, struct error *error) {
    (void)error;
    char **field = value->field;
    free(*field);
    *field = absolute_path(value);
    return true;
}

/* One of a JavaScript game's files, which are never built and so must be there. */
static bool find_source(const config_value *value, char **relative, struct error *error) {
    const struct project *project = value->record;
    char *absolute = absolute_path(value);
    bool exists = file_exists(absolute);
    *relative = path_relative(project->folder, absolute);
    free(absolute);
    if (strncmp(*relative, "../", 3) == 0)
        return FAIL(error, "%s is outside this file's folder, which is all that the game may read",
                    value->typed);
    return exists || FAIL(error, "there is no file %s", value->typed);
}

static bool read_source(const config_value *value, struct error *error) {
    return find_source(value, value->field, error);
}

static bool read_script(const config_value *value, struct error *error) {
    struct project *project = value->record;
    LIST_PUSH(&project->scripts, NULL);
    return find_source(value, &LIST_LAST(&project->scripts), error);
}

static bool read_module(const config_value *value, struct error *error) {
    struct project *project = value->record;
    project->module_from = string_copy(value->from);
    return read_path(value, error);
}

static bool read_level(const config_value *value, struct error *error) {
    struct project *project = value->record;
    return levels_add(&project->levels, project->folder, value->typed, error);
}

static bool read_input(const config_value *value, struct error *error) {
    (void)error;
    struct project *project = value->record;
    if (!project->inputs_from) project->inputs_from = string_copy(value->from);
    string_list_add(&project->inputs, value->typed);
    return true;
}

bool project_parse_time_limit(const char *typed, double *seconds, struct error *error) {
    if (!number_parse(typed, seconds, error))
        return FAIL(error, "%s; give the limit in seconds, as 600", error->message);
    return (*seconds > 0 && *seconds <= MOST_SECONDS) ||
           FAIL(error, "%s is not a number of seconds above 0 and up to %d", typed, MOST_SECONDS);
}

static bool read_time_limit(const config_value *value, struct error *error) {
    return project_parse_time_limit(value->typed, value->field, error);
}

#define FIELD(member) .name = #member, .offset = offsetof(struct project, member)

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
    {FIELD(time_limit), .read = read_time_limit},
    {FIELD(hang_seconds), .read = config_read_number, .least = 0.01, .most = 86400},
    {FIELD(wait_seconds), .read = config_read_number, .least = 0, .most = 86400},
};

/* The target keeps its own name, so that a linked file means the place where the link is. */
static struct project with_defaults(const char *target) {
    char *typed_folder = path_folder(target), *folder = path_absolute(typed_folder);
    free(typed_folder);
    return (struct project){.target = path_join(folder, path_name(target)),
                            .folder = folder,
                            .unit = string_copy("px"),
                            .seed = 1,
                            .memory_mb = 1024,
                            .hang_seconds = 5,
                            .wait_seconds = 60};
}

static bool check_game(const char *path, const struct project *project, struct error *error) {
    bool has_scripts = project->page || project->scripts.count;
    if (project->module && (has_scripts || project->adapter))
        return FAIL(error,
                    "%s: a game has a module, or else a page, scripts and an adapter; not both",
                    project->module_from);
    if (!project->module && !has_scripts)
        return FAIL(error,
                    "%s: names no game; add \"module = PATH.so\" or \"page = index.html\" under "
                    "[game]",
                    path);
    return project->module || project->adapter ||
           FAIL(error, "%s: a JavaScript game needs \"adapter = FILE.js\" under [game]", path);
}

bool project_parse(const char *path, const char *bytes, size_t size, struct project *out,
                   struct error *error) {
    const config_section sections[] = {
        {.kind = "game", .keys = game_keys, .key_count = COUNT_OF(game_keys)},
        {.kind = "check", .keys = check_keys, .key_count = COUNT_OF(check_keys)},
        rules_section,
        bot_section,
        mutant_section,
    };
    *out = with_defaults(path);
    out->routes = path_join(out->folder, "routes");
    if (!config_parse(path, bytes, size, sections, COUNT_OF(sections), out, error)) return false;
    return check_game(path, out, error) && bots_check(&out->bots, error);
}

static bool open_config(const char *path, struct project *out, struct error *error) {
    text content = {0};
    bool ok = file_read(path, MOST_BYTES, &content, error) &&
              project_parse(path, content.items, content.count, out, error);
    LIST_FREE(&content);
    return ok;
}

bool project_open(const char *target, struct project *out, struct error *error) {
    *out = (struct project){0};
    if (folder_exists(target)) {
        char *path = path_join(target, PROJECT_FILE);
        bool ok =
            file_exists(path)
                ? open_config(path, out, error)
                : FAIL(error, "%s has no %s; name a folder that has one, or a game's .so file",
                       strcmp(target, ".") == 0 ? "the current folder" : target, PROJECT_FILE);
        free(path);
        return ok;
    }
    if (path_ends_with(target, ".so")) {
        *out = with_defaults(target);
        free(out->folder);
        out->folder = path_absolute(".");
        out->module = string_copy(out->target);
        int stem = (int)(strlen(out->module) - strlen(".so"));
        out->routes = string_format("%.*s-routes", stem, out->module);
        return true;
    }
    if (open_config(target, out, error)) return true;
    if (path_ends_with(target, ".ini")) return false;
    return FAIL(error, "%s (a target is a %s, its folder, or a game's .so file)", error->message,
                PROJECT_FILE);
}

void project_free(struct project *project) {
    free(project->target);
    free(project->folder);
    free(project->module);
    free(project->module_from);
    free(project->page);
    string_list_free(&project->scripts);
    free(project->adapter);
    free(project->routes);
    string_list_free(&project->levels);
    string_list_free(&project->inputs);
    free(project->inputs_from);
    free(project->unit);
    bots_free(&project->bots);
    mutants_free(&project->mutants);
    rulebook_free(&project->rules);
    *project = (struct project){0};
}
