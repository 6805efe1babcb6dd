#include "host/module.h"

#include <dlfcn.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "host/sandbox/sandbox.h"
#include "host/script.h"

enum { MOST_BUTTONS = 32, MOST_LEVELS = 100000, MOST_PARAMS = 10000, MOST_STATE_MB = 256 };

static bool check_names(const char *const *names, const char *what, size_t most, error *why) {
    for (size_t i = 0; names[i]; i++) {
        if (i == most)
            return FAIL(why, "it lists more than %zu %ss; does the list end with NULL?", most,
                        what);
        if (!*names[i]) return FAIL(why, "%s %zu has an empty name", what, i);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(names[earlier], names[i]) == 0)
                return FAIL(why, "it lists the %s \"%s\" twice", what, names[i]);
    }
    return true;
}

static bool check_params(const fh_param *params, error *why) {
    LIST(const char *) names = {0};
    bool ok = true;
    for (const fh_param *param = params; ok && param->name && names.count <= MOST_PARAMS; param++) {
        LIST_PUSH(&names, param->name);
        if (!param->address || (unsigned)param->type > FH_PARAM_BOOL)
            ok = FAIL(why, "parameter \"%s\" has no address or type; use FH_PARAM", param->name);
    }
    LIST_PUSH(&names, NULL);
    ok = ok && check_names(names.items, "parameter", MOST_PARAMS, why);
    LIST_FREE(&names);
    return ok;
}

static void fill_defaults(fh_game *game) {
    static const char *const no_names[] = {NULL};
    static const fh_param no_params[] = {{0}};
    if (!game->name || !*game->name) game->name = "game";
    if (game->tick_hz == 0) game->tick_hz = 60;
    if (!game->buttons) game->buttons = no_names;
    if (!game->levels) game->levels = no_names;
    if (!game->params) game->params = no_params;
}

static bool adopt(const fh_game *exported, fh_game *game, error *why) {
    if (!exported) return FAIL(why, "foothold_game() returned NULL");
    if (exported->version == 0) return FAIL(why, "fh_game.version is 0; set it to FH_GAME_VERSION");
    if (exported->version > FH_GAME_VERSION)
        return FAIL(why,
                    "it was built for version %u of the game contract, and this foothold knows "
                    "up to version %d; upgrade foothold, or rebuild the game with its game.h",
                    exported->version, FH_GAME_VERSION);
    *game = *exported;
    fill_defaults(game);
    if (!game->tick) return FAIL(why, "fh_game.tick is NULL");
    if (!game->observe) return FAIL(why, "fh_game.observe is NULL");
    if (!(game->tick_hz >= 1 && game->tick_hz <= 10000))
        return FAIL(why, "fh_game.tick_hz is %g; it must be from 1 to 10000 ticks a second",
                    game->tick_hz);
    if (!game->state_size && !sandbox_exists)
        return FAIL(why, "fh_game.state_size is 0, and automatic snapshots cannot run under "
                         "AddressSanitizer; use a foothold that was built without it");
    if (game->state_size > (size_t)MOST_STATE_MB << 20)
        return FAIL(why, "fh_game.state_size is over the limit of %d MB", MOST_STATE_MB);
    return check_names(game->buttons, "button", MOST_BUTTONS, why) &&
           check_names(game->levels, "level", MOST_LEVELS, why) && check_params(game->params, why);
}

static bool inspect_script(const project *opened, error *why) {
    char *engine = script_engine(opened, why);
    bool found = engine != NULL;
    free(engine);
    return found;
}

bool module_inspect(const project *opened, uint64_t *build, error *why) {
    if (!opened->module) return inspect_script(opened, why);
    static const char asan_mark[] = "\0__asan_init";
    if (!file_exists(opened->module))
        return FAIL(why, "%s%sthe module %s does not exist; build the game first",
                    opened->module_from ? opened->module_from : "", opened->module_from ? ": " : "",
                    opened->module);
    text content = {0};
    bool ok = file_read(opened->module, (size_t)4 << 30, &content, why);
    if (ok) *build = hash_bytes(content.items, content.count);
    if (ok && sandbox_exists && memmem(content.items, content.count, asan_mark, sizeof asan_mark))
        ok = FAIL(why,
                  "%s: it was built with AddressSanitizer, which needs the heap that the "
                  "checker manages; build it without -fsanitize=address",
                  opened->module);
    LIST_FREE(&content);
    return ok;
}

/* Stores the address of the function `name` in `*entry`. */
static bool find_entry(const char *path, const char *name, void *entry, error *why) {
    sandbox_inside = true; /* its constructors are its code too */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    sandbox_inside = false;
    if (!library) return FAIL(why, "cannot load the module: %s", dlerror());
    void *symbol = dlsym(library, name);
    if (!symbol)
        return FAIL(why, "%s: does not export %s; define it as foothold/game.h declares", path,
                    name);
    memcpy(entry, (const void *)&symbol, sizeof symbol);
    return true;
}

static bool load_script(const project *opened, fh_game *game, error *why) {
    char *path = script_engine(opened, why);
    const fh_game *(*entry)(const script_link *);
    bool found = path && find_entry(path, "foothold_script_game", (void *)&entry, why);
    free(path);
    if (!found) return false;
    sandbox_inside = true;
    const fh_game *exported = entry(script_link_to(opened));
    sandbox_inside = false;
    if (!exported) return FAIL(why, "foothold-js.so is from another version of Foothold");
    return adopt(exported, game, why) || FAIL(why, "%s: %s", opened->adapter, why->message);
}

bool module_load(const project *opened, fh_game *game, error *why) {
    const char *path = opened->module;
    if (!path) return load_script(opened, game, why);
    const fh_game *(*entry)(void);
    if (!find_entry(path, "foothold_game", (void *)&entry, why)) return false;
    sandbox_inside = true;
    const fh_game *exported = entry();
    sandbox_inside = false;
    return adopt(exported, game, why) || FAIL(why, "%s: %s", path, why->message);
}

double module_param_value(const fh_param *param) {
    switch (param->type) {
    case FH_PARAM_FLOAT:
        return *(const float *)param->address;
    case FH_PARAM_INT:
        return *(const int *)param->address;
    case FH_PARAM_BOOL:
        return *(const bool *)param->address;
    default:
        return *(const double *)param->address;
    }
}

static void store(const fh_param *param, double value) {
    switch (param->type) {
    case FH_PARAM_FLOAT:
        *(float *)param->address = (float)value;
        break;
    case FH_PARAM_INT:
        *(int *)param->address = (int)value;
        break;
    case FH_PARAM_BOOL:
        *(bool *)param->address = value != 0;
        break;
    default:
        *(double *)param->address = value;
    }
}

void module_apply(const fh_game *game, const settings *values) {
    for (const fh_param *param = game->params; param->name; param++) {
        const setting *given = settings_find(values, param->name);
        if (given && given->value != module_param_value(param)) store(param, given->value);
    }
}
