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

/* A script or a page, which Foothold never builds, and so must be there. */
static bool find_source(const config_value *value, char **relative, struct error *error) {
    const struct project *project = value->record;
    char *absolute = absolute_path(value);
    bool exists = file_exists(absolute);
    *relative = path_relative(project->folder, absolute);
    free(absolute);
    if (string_starts_with(*relative, "../"))
        return FAIL(error, "%s is outside this file's folder, and must be within it", value->typed);
    if (!exists && (string_starts_with(*relative, PROJECT_BUILD_FOLDER "/") ||
                    string_starts_with(*relative, "dist/")))
        return FAIL(error,
                    "there is no file %s; if the game is not built yet, " PROJECT_BUILD_ADVICE,
                    value->typed);
    return exists || FAIL(error, "there is no file %s", value->typed);
}

static bool read_source(const config_value *value, struct error *error) {
    return find_source(value, value->field, error);
}

static bool read_script(const config_value *value, struct error *error) {
    string_list *scripts = value->field;
    LIST_PUSH(scripts, NULL);
    return find_source(value, &LIST_LAST(scripts), error);
}

static bool read_module(const config_value *value, struct error *error) {
    struct project *project = value->record;
    project->module_from = string_copy(value->from);
    return read_path(value, error);
}

static bool read_game(const config_value *value, struct error *error) {
    struct project *project = value->record;
    if (project->engine_key)
        return FAIL(error, "the game is already named by \"%s\"", project->engine_key);
    project->engine_key = value->key->name;
    project->game_from = string_copy(value->from);
    project->game = absolute_path(value);
    return true;
}

static bool read_working_folder(const config_value *value, struct error *error) {
    return read_path(value, error) && (folder_exists(*(char **)value->field) ||
                                       FAIL(error, "there is no folder %s", value->typed));
}

/* A link is not followed, since a virtual environment's python is one. */
static bool read_engine(const config_value *value, struct error *error) {
    (void)error;
    struct project *project = value->record;
    const char *typed = value->typed, *home = getenv("HOME");
    project->engine_from = string_copy(value->from);
    project->engine = home && strncmp(typed, "~/", 2) == 0 ? path_join(home, typed + 2)
                      : strchr(typed, '/')                 ? path_join(project->folder, typed)
                                                           : string_copy(typed);
    return true;
}

/* Spaces part arguments as commas do, unless they are in quotes. */
static bool read_arguments(const config_value *value, struct error *error) {
    string_list *list = value->field;
    if (value->quoted) string_list_add(list, value->typed);
    for (const char *next = value->typed; !value->quoted && *(next += strspn(next, " \t"));) {
        text word = {0};
        bool in_quotes = false;
        for (; *next && (in_quotes || !strchr(" \t", *next)); next++) {
            in_quotes ^= *next == '"';
            if (*next != '"') text_add(&word, next, 1);
        }
        LIST_PUSH(list, text_take(&word));
        if (in_quotes) return FAIL(error, "%s has no closing quote", value->typed);
    }
    return true;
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

static bool read_seeds(const config_value *value, struct error *error) {
    return seeds_parse(value->field, value->typed, error);
}

#define FIELD(member) .name = #member, .offset = offsetof(struct project, member)

static const config_key game_keys[] = {
    {.name = "version", .read = read_version},
    {FIELD(module), .read = read_module},
    {FIELD(page), .read = read_source},
    {FIELD(scripts), .read = read_script, .list = true},
    {FIELD(preload), .read = read_script, .list = true},
    {.name = "godot", .read = read_game},
    {.name = "love", .read = read_game},
    {.name = "pygame", .read = read_game},
    {.name = "program", .read = read_game},
    {FIELD(working_folder), .read = read_working_folder},
    {FIELD(windows_paths), .read = config_read_bool},
    {FIELD(engine), .read = read_engine},
    {FIELD(arguments), .read = read_arguments, .list = true},
    {FIELD(adapter), .read = read_source},
    {FIELD(levels), .read = read_level, .list = true},
    {FIELD(inputs), .read = read_input, .list = true},
    {FIELD(routes), .read = read_path},
    {FIELD(respawns), .read = config_read_bool},
    {FIELD(unit), .read = config_read_string},
};

static const config_key check_keys[] = {
    {FIELD(seed), .read = config_read_count, .least = 0, .most = 0x1p64},
    {FIELD(seeds), .read = read_seeds, .list = true},
    {FIELD(budget), .read = config_read_count, .least = 1, .most = 1e15},
    {FIELD(memory_mb), .read = config_read_count, .least = 1, .most = 1 << 24},
    {FIELD(time_limit), .read = read_time_limit},
    {FIELD(hang_seconds), .read = config_read_number, .least = 0.01, .most = 86400},
    {FIELD(wait_seconds), .read = config_read_number, .least = 0, .most = 86400},
};

enum { DEFAULT_MEMORY_MB = 1024 };

/* The target keeps its own name, so that a linked file means the place where the link is. */
static struct project with_defaults(const char *target) {
    char *typed_folder = path_folder(target), *folder = path_absolute(typed_folder);
    free(typed_folder);
    return (struct project){.target = path_join(folder, path_name(target)),
                            .folder = folder,
                            .unit = string_copy("px"),
                            .seed = 1,
                            .memory_mb = DEFAULT_MEMORY_MB,
                            .hang_seconds = 5,
                            .wait_seconds = 60};
}

static bool check_engines_game(const struct project *project, struct error *error) {
    if (project->module || project->page || project->scripts.count)
        return FAIL(error, "%s: a game is named by one of %s, module, page or scripts; not by two",
                    project->game_from, project->engine_key);
    return project->adapter ||
           FAIL(error,
                "%s: this game needs \"adapter = FILE\" under [game]; `foothold init` writes one",
                project->game_from);
}

static bool check_game(const char *path, const struct project *project, struct error *error) {
    const char *key = project->engine_key ? project->engine_key : "";
    if (project->working_folder && strcmp(key, "program") != 0 && strcmp(key, "pygame") != 0)
        return FAIL(error,
                    "%s: working_folder is only for \"program = PATH\" and \"pygame = SCRIPT\"",
                    path);
    if (project->windows_paths && (!*key || strcmp(key, "godot") == 0))
        return FAIL(error, "%s: windows_paths is only for love, pygame and program", path);
    if (project->preload.count && (project->engine_key || project->module))
        return FAIL(error, "%s: preload is only for \"page = FILE\" and \"scripts = FILES\"", path);
    if (project->engine_key) return check_engines_game(project, error);
    bool has_scripts = project->page || project->scripts.count;
    if (project->module && (has_scripts || project->adapter))
        return FAIL(error,
                    "%s: a game has a module, or else a page, scripts and an adapter; not both",
                    project->module_from);
    if (!project->module && !has_scripts)
        return FAIL(error,
                    "%s: names no game; add \"module = PATH.so\", \"page = index.html\" or "
                    "\"godot = FOLDER\" under [game]",
                    path);
    if (project->engine || project->arguments.count)
        return FAIL(error, "%s: a module or a page has no engine, and takes no arguments",
                    project->engine ? project->engine_from : path);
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
    out->memory_mb = 0;
    if (!config_parse(path, bytes, size, sections, COUNT_OF(sections), out, error)) return false;
    out->memory_is_set = out->memory_mb != 0;
    if (!out->memory_is_set) out->memory_mb = DEFAULT_MEMORY_MB;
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
    string_list_free(&project->preload);
    string_list_free(&project->asked_params);
    free(project->game);
    free(project->game_from);
    free(project->engine);
    free(project->working_folder);
    free(project->engine_from);
    string_list_free(&project->arguments);
    free(project->adapter);
    free(project->routes);
    string_list_free(&project->levels);
    string_list_free(&project->inputs);
    free(project->inputs_from);
    free(project->unit);
    LIST_FREE(&project->seeds);
    bots_free(&project->bots);
    mutants_free(&project->mutants);
    rulebook_free(&project->rules);
    *project = (struct project){0};
}
