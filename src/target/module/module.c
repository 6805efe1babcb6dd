#include "target/module/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "target/local/local.h"
#include "target/module/sources.h"
#include "target/module/symbols.h"

static symbols names;

static state_variable variable_at(const char *address, region declared) {
    names.declared = declared;
    return symbols_find(&names, address);
}

static region extent_of(uint32_t id) {
    return symbols_extent(&names, id);
}

driver *module_open(const module_loader *loader, const target_options *options,
                    game_status *status) {
    const char *folder = options->project->folder;
    if (chdir(folder) != 0) stop_refused("%s: %s", folder, strerror(errno));
    agent_open(&(agent_options){.seed = options->seed,
                                .conditions = options->conditions,
                                .ticks = local_depth(),
                                .leaves_holes = loader->shares_pages});
    status->call = CALL_LOAD;
    const fh_game *exported = loader->load(options->project);
    if (exported) memcpy((void *)&names.code, (const void *)&exported->tick, sizeof names.code);
    local_options how = {.source = loader->source,
                         .costs = loader->costs,
                         .draw_is_pure = loader->draw_is_pure,
                         .shares_pages = loader->shares_pages,
                         .tracking = TRACK_BY_MPROTECT,
                         .build = loader->build,
                         .variable_at = variable_at,
                         .extent_of = extent_of};
    return local_open(exported, &how, options, status);
}

void module_find_entry(const char *path, const char *name, void *entry) {
    agent_inside = true; /* its constructors are its code too */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    agent_inside = false;
    if (!library) stop_refused("cannot load the module: %s", dlerror());
    void *found = dlsym(library, name);
    if (!found)
        stop_refused("%s: does not export %s; define it as foothold/game.h declares", path, name);
    memcpy(entry, (const void *)&found, sizeof found);
}

static const fh_game *load_users_module(const struct project *project) {
    const fh_game *(*entry)(void);
    module_find_entry(project->module, "foothold_game", (void *)&entry);
    agent_inside = true;
    const fh_game *exported = entry();
    agent_inside = false;
    return exported;
}

static bool claims(const struct project *project) {
    return project->module != NULL;
}

static bool inspect(const struct project *project, game_info *out, struct error *error) {
    static const char asan_mark[] = "\0__asan_init";
    const char *named_at = project->module_from;
    if (!file_exists(project->module))
        return FAIL(error, "%s%sthe module %s does not exist; build the game first",
                    named_at ? named_at : "", named_at ? ": " : "", project->module);
    text content = {0};
    bool ok = file_read(project->module, (size_t)4 << 30, &content, error);
    if (ok) out->build = hash_bytes(content.items, content.count);
    if (ok) sources_warn_if_newer("module", project->module, &out->warnings);
    if (ok && agent_exists && memmem(content.items, content.count, asan_mark, sizeof asan_mark))
        ok = FAIL(error,
                  "%s: it was built with AddressSanitizer, which needs the heap that the "
                  "checker manages; build it without -fsanitize=address",
                  project->module);
    LIST_FREE(&content);
    return ok;
}

static driver *open_users_module(const target_options *options, game_status *status) {
    module_loader loader = {.load = load_users_module, .source = options->project->module};
    return module_open(&loader, options, status);
}

const target_kind module_kind = {.claims = claims, .inspect = inspect, .open = open_users_module};
