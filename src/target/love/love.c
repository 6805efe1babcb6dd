#include "target/love/love.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/tree.h"
#include "target/engine/launch.h"

/* The costs are as measured on public games; see docs/performance.md. */
static const engine_facts love = {
    .title = "LÖVE",
    .usual = "love",
    .library = "foothold-love.so",
    .costs = {.start = 600e6, .tick = 350e3, .save = 3e6, .restore = 2e6, .draw = 8e6}};

static bool claims(const struct project *project) {
    return project->engine_key && strcmp(project->engine_key, "love") == 0;
}

/* The journal watches the other files, once the game has read them. */
static void add_script(const char *path, const struct stat *info, void *build) {
    (void)info;
    const char *dot = strrchr(path, '.');
    if (dot && strcmp(dot, ".lua") == 0) engine_add_to_build(path, build, &(struct error){0});
}

static bool inspect(const struct project *project, game_info *out, struct error *error) {
    char *main = path_join(project->game, "main.lua");
    char *adapter = path_join(project->folder, project->adapter), *engine = NULL;
    bool is_archive = file_exists(project->game), ok = is_archive || file_exists(main);
    if (!ok)
        error_set(error, "%s: %s %s", project->game_from, project->game,
                  folder_exists(project->game)
                      ? "has no main.lua; name the folder that has, or a .love file"
                      : "does not exist");
    ok = ok && (engine = engine_find(&love, project, error)) != NULL &&
         engine_add_to_build(adapter, &out->build, error) &&
         (!is_archive || engine_add_to_build(project->game, &out->build, error));
    if (ok && !is_archive) tree_visit(project->game, add_script, &out->build);
    free(engine);
    free(adapter);
    free(main);
    return ok;
}

static void serve(const target_options *options, instance_link link) {
    struct error error;
    const char *game = options->project->game, *folder;
    char *engine = engine_find(&love, options->project, &error);
    if (!engine) stop_refused("%s", error.message);
    if (folder_exists(game)) {
        game = folder = engine_game_folder(game, options);
    } else {
        folder = options->window ? options->window : path_folder(game);
    }
    if (!options->window) {
        setenv("SDL_VIDEODRIVER", "dummy", true);
        setenv("ALSOFT_DRIVERS", "null", true);
    }
    string_list command = {0};
    string_list_add(&command, engine);
    string_list_add(&command, game);
    engine_exec(&love, folder, &command, options, link);
}

const target_kind love_kind = {
    .claims = claims, .inspect = inspect, .serve = serve, .has_window = true};
