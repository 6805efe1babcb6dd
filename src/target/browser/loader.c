#include "target/browser/loader.h"

#include <string.h>

#include "agent/agent.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "target/browser/link.h"
#include "target/module/module.h"

enum { MOST_FILE_BYTES = 256 << 20 };

/* As measured on the example and on public games; see docs/performance.md. */
static const target_costs costs = {
    .start = 200e6, .tick = 40e3, .save = 100e3, .restore = 100e3, .draw = 5e6};

static const char *project_folder;
static uint64_t files_hash;

static char *find_engine(const struct project *project, struct error *error) {
    if (!agent_exists) {
        error_set(error,
                  "%s: JavaScript games cannot run under AddressSanitizer; use a foothold that "
                  "was built without it",
                  project->target);
        return NULL;
    }
    char *found = path_find_ours("foothold-js.so", "../lib/foothold");
    if (!found)
        error_set(error,
                  "%s: this is a JavaScript game, and foothold-js.so is neither beside this "
                  "foothold nor in ../lib/foothold from it. Building it needs QuickJS and acorn: "
                  "run ./dev build, or install libquickjs and node-acorn (Debian, Ubuntu) or "
                  "quickjs (conda-forge) and acorn (npm), and configure again",
                  project->target);
    return found;
}

/* Links are resolved first, so that none leads out. */
static bool read_inside(const char *path, text *content, struct error *error) {
    char *joined = path_join(project_folder, path), *absolute = path_absolute(joined);
    char *relative = path_relative(project_folder, absolute);
    bool outside = strncmp(relative, "../", 3) == 0 || strcmp(relative, "..") == 0;
    free(relative);
    free(joined);
    if (outside)
        stop_refused("the game reads %s, which is outside the project's folder; put " PROJECT_FILE
                     " in a folder that holds all of the game",
                     path);
    bool ok = file_read(absolute, MOST_FILE_BYTES, content, error);
    if (ok) files_hash = hash_add(files_hash, hash_bytes(content->items, content->count));
    free(absolute);
    return ok;
}

static const fh_game *load(const struct project *project) {
    static browser_link link;
    project_folder = project->folder;
    link = (browser_link){.version = BROWSER_LINK_VERSION,
                          .page = project->page,
                          .scripts = &project->scripts,
                          .adapter = project->adapter,
                          .read = read_inside,
                          .refused = stop_refused,
                          .crashed = stop_crashed};
    struct error error;
    char *path = find_engine(project, &error);
    if (!path) stop_refused("%s", error.message);
    const fh_game *(*entry)(const browser_link *);
    module_find_entry(path, "foothold_browser_game", (void *)&entry);
    free(path);
    agent_inside = true;
    const fh_game *exported = entry(&link);
    agent_inside = false;
    if (!exported) stop_refused("foothold-js.so is from another version of Foothold");
    return exported;
}

static uint64_t hash_of_files_read(void) {
    return files_hash;
}

static bool claims(const struct project *project) {
    return project->page || project->scripts.count;
}

/* The game's files are known only once it loads. */
static bool inspect(const struct project *project, game_info *out, struct error *error) {
    (void)out;
    char *engine = find_engine(project, error);
    bool found = engine != NULL;
    free(engine);
    return found;
}

static driver *open_page(const target_options *options, game_status *status) {
    module_loader loader = {.load = load,
                            .source = options->project->adapter,
                            .costs = &costs,
                            .draw_is_pure = true,
                            .build = hash_of_files_read};
    return module_open(&loader, options, status);
}

const target_kind browser_kind = {.claims = claims, .inspect = inspect, .open = open_page};
