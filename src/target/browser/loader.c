#include "target/browser/loader.h"

#include <string.h>

#include "agent/agent.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "target/browser/costs.h"
#include "target/browser/link.h"
#include "target/browser/real/real.h"
#include "target/browser/stale.h"
#include "target/module/module.h"

enum { MOST_FILE_BYTES = 256 << 20 };

static const char *project_folder;
static const settings *coming_settings;
static uint64_t files_hash;
static void (*hand_over)(const char *level, uint64_t seed, string_list *files);
static function_set *coming_skipped;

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
        error_set(
            error,
            "%s: this is a JavaScript game, and foothold-js.so is neither beside this "
            "foothold nor in ../lib/foothold from it. Building it needs QuickJS, stb and acorn: "
            "run ./dev build, or install libquickjs, libstb-dev and node-acorn (Debian, Ubuntu) or "
            "quickjs (conda-forge) and acorn (npm), and configure again",
            project->target);
    return found;
}

static bool read_inside(const char *path, text *content, struct error *error) {
    char *absolute = path_inside(project_folder, path);
    if (!absolute)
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
                          .preload = &project->preload,
                          .settings = coming_settings,
                          .asked = &project->asked_params,
                          .skipped = coming_skipped,
                          .adapter = project->adapter,
                          .read = read_inside,
                          .approximated = status_approximate,
                          .worked = costs_count_work,
                          .refused = stop_refused,
                          .crashed = stop_crashed};
    struct error error;
    char *path = find_engine(project, &error);
    if (!path) stop_refused("%s", error.message);
    const fh_game *(*entry)(const browser_link *);
    module_find_entry(path, "foothold_browser_game", (void *)&entry);
    module_find_entry(path, "foothold_browser_hand_over", (void *)&hand_over);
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
    char *engine = find_engine(project, error);
    bool found = engine != NULL;
    free(engine);
    return found && build_is_current(project, &out->warnings, error);
}

static void weigh(driver *game, const target_options *options) {
    costs_weigh(game, options);
    if (coming_skipped) game->traits.skippable = *coming_skipped;
}

static driver *open_page(const target_options *options, game_status *status) {
    coming_settings = options->level ? options->settings : NULL;
    module_loader loader = {.load = load,
                            .source = options->project->adapter,
                            .costs = &browser_least_costs,
                            .draw_is_pure = true,
                            .shares_pages = true,
                            .build = hash_of_files_read};
    bool is_real = options->window || options->confirm;
    if (is_real) real_begin(options);
    static function_set skipped;
    if (options->skipped && !is_real) {
        skipped = *options->skipped;
        coming_skipped = &skipped;
    }
    driver *sandbox = module_open(&loader, options, status);
    sandbox->traits.draws_on_gpu = !sandbox->traits.has_draw;
    sandbox->weigh = weigh;
    if (!is_real) return sandbox;
    string_list files = {0};
    agent_inside = true;
    hand_over(options->level, options->seed, &files);
    agent_inside = false;
    return real_open(sandbox, &files, status);
}

const target_kind browser_kind = {.claims = claims,
                                  .inspect = inspect,
                                  .open = open_page,
                                  .confirms_in = "Chromium",
                                  .can_confirm = real_can_confirm,
                                  .can_browse = real_can_browse,
                                  .browse = real_browse};
