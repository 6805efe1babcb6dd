#include "target/godot/godot.h"

#include <string.h>

#include "base/path.h"
#include "target/engine/launch.h"
#include "target/godot/glue.h"
#include "target/godot/import.h"

/* The costs are as measured on public games; see docs/performance.md. */
static const engine_facts godot = {
    .title = "Godot",
    .usual = "godot",
    .library = "foothold-godot.so",
    .costs = {.start = 800e6, .tick = 400e3, .save = 1.2e6, .restore = 0.8e6, .draw = 3e6}};

static bool claims(const struct project *project) {
    return project->engine_key && strcmp(project->engine_key, "godot") == 0;
}

static bool inspect(const struct project *project, game_info *out, struct error *error) {
    char *engine = engine_find(&godot, project, error);
    bool ok = engine && godot_import(project, engine, out, error);
    free(engine);
    return ok;
}

static void serve(const target_options *options, instance_link link) {
    struct error error;
    char *engine = engine_find(&godot, options->project, &error);
    char *copy = engine ? godot_copy_folder(options->project, engine) : NULL;
    char *glue = copy ? engine_unpack_glue(godot_glue, path_folder(copy), &error) : NULL;
    if (!glue) stop_refused("%s", error.message);
    copy = engine_game_folder(copy, options);
    const char *words[] = {engine,        "--disable-crash-handler",
                           "--fixed-fps", string_format("%d", GODOT_MARKED_FPS),
                           "--path",      copy,
                           "--script",    path_join(glue, "main.gd")};
    string_list command = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) string_list_add(&command, words[i]);
    if (!options->window) string_list_add(&command, "--headless");
    setenv("FOOTHOLD_GODOT_FOLDER", path_relative(options->project->game, options->project->folder),
           true);
    engine_exec(&godot, copy, &command, options, link);
}

const target_kind godot_kind = {
    .claims = claims, .inspect = inspect, .serve = serve, .has_window = true};
