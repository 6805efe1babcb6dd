#include "target/program/program.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "target/engine/launch.h"
#include "target/module/sources.h"
#include "target/program/executable.h"

#define LIBRARY "foothold-program.so"

/* The costs are as measured on public games; see docs/performance.md. */
static const engine_facts native = {
    .title = "native",
    .library = LIBRARY,
    .costs = {.start = 250e6, .tick = 80e3, .save = 400e3, .restore = 350e3, .draw = 1e6},
    .can_vary = true};

static const char *const always[][2] = {
    {"SDL_DYNAMIC_API", LIBRARY}, /* it is loaded by then, and answers to that name */
    {"SDL3_DYNAMIC_API", LIBRARY},
    {"SDL_NO_SIGNAL_HANDLERS", "1"},
    /* A real pad would play along. */
    {"SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x0000/0x0000"},
    {"SDL_JOYSTICK_HIDAPI", "0"}};

static const char *const headless[][2] = {
    {"SDL_VIDEODRIVER", "dummy"},      {"SDL_VIDEO_DRIVER", "dummy"},
    {"SDL_AUDIODRIVER", "dummy"},      {"SDL_AUDIO_DRIVER", "dummy"},
    {"SDL_RENDER_DRIVER", "software"}, {"SDL_FRAMEBUFFER_ACCELERATION", "0"},
    {"SDL_JOYSTICK_DISABLE_UDEV", "1"}};

static bool claims(const struct project *project) {
    return project->engine_key && strcmp(project->engine_key, "program") == 0;
}

static bool inspect(const struct project *project, game_info *out, struct error *error) {
    const char *path = project->game, *from = project->game_from;
    if (project->engine)
        return FAIL(error, "%s: a program has no engine; it is run as it is", project->engine_from);
    if (folder_exists(path))
        return FAIL(error, "%s: %s is a folder; name the executable in it", from, path);
    if (!file_exists(path))
        return FAIL(error, "%s: the program %s does not exist; build the game first", from, path);
    text content = {0};
    out->param_advice = "a #define, a const, or a static that the compiler has folded is no "
                        "parameter, nor is what looks like state: make it a volatile variable";
    bool ok = file_read(path, (size_t)4 << 30, &content, error);
    const char *fault = ok ? executable_fault(&content) : NULL;
    if (ok) out->build = hash_bytes(content.items, content.count);
    LIST_FREE(&content);
    if (fault) return FAIL(error, "%s: the program %s %s", from, path, fault);
    if (ok && access(path, X_OK) != 0)
        return FAIL(error, "%s: the program %s is not executable; run chmod +x on it", from, path);
    if (ok) sources_warn_if_newer("program", path, &out->warnings);
    return ok && engine_check_library(&native, project, error);
}

/* Where `path` is in the copy of `folder`, or NULL if it lies outside. */
static char *within_copy(const char *path, const char *folder, const char *copy) {
    char *way = path_relative(folder, path);
    return strcmp(way, "..") == 0 || strncmp(way, "../", 3) == 0 ? NULL : path_join(copy, way);
}

static void serve(const target_options *options, instance_link link) {
    const struct project *project = options->project;
    const char *program = project->game;
    const char *folder = project->working_folder ? project->working_folder : project->folder;
    for (size_t i = 0; i < COUNT_OF(always); i++) setenv(always[i][0], always[i][1], true);
    if (options->window) {
        /* A game may reach its files from its executable, or by going up from where it runs. */
        const char *top = within_copy(folder, project->folder, "") ? project->folder : folder;
        char *copy = engine_game_folder(top, options), *moved = within_copy(program, top, copy);
        folder = within_copy(folder, top, copy);
        if (moved) program = moved;
    } else {
        for (size_t i = 0; i < COUNT_OF(headless); i++)
            setenv(headless[i][0], headless[i][1], true);
    }
    string_list command = {0};
    string_list_add(&command, program);
    engine_exec(&native, folder, &command, options, link);
}

const target_kind program_kind = {
    .claims = claims, .inspect = inspect, .serve = serve, .has_window = true};
