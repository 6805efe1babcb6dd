#include "target/engine/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <unistd.h>

#include "agent/whole.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/number.h"
#include "base/path.h"
#include "base/tree.h"
#include "target/engine/request.h"

enum { FIRST_PASSED = 220 /* descriptors, clear of a shell's and of the game's */ };

static char *find_library(const engine_facts *kind) {
    return path_find_ours(kind->library, "../lib/foothold");
}

static bool can_run(const char *path) {
    return !folder_exists(path) && access(path, X_OK) == 0;
}

static char *search_path(const char *name) {
    const char *folders = getenv("PATH");
    for (size_t length; folders && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        char *typed = string_format("%.*s", (int)length, folders), *folder = path_absolute(typed);
        char *path = path_join(folder, name);
        free(folder);
        free(typed);
        if (can_run(path)) return path;
        free(path);
    }
    return NULL;
}

bool engine_check_library(const engine_facts *kind, const struct project *project,
                          struct error *error) {
    char *library = find_library(kind);
    bool has_library = library != NULL;
    free(library);
    return has_library ||
           FAIL(error,
                "%s: a %s game needs %s, which is neither beside this foothold nor in "
                "../lib/foothold from it. See docs/install.md for what building it needs",
                project->game_from, kind->title, kind->library);
}

char *engine_find(const engine_facts *kind, const struct project *project, struct error *error) {
    if (!engine_check_library(kind, project, error)) return NULL;
    const char *name = project->engine ? project->engine : kind->usual;
    const char *from = project->engine ? project->engine_from : project->game_from;
    char *found = *name != '/' ? search_path(name) : can_run(name) ? string_copy(name) : NULL;
    if (found) return found;
    if (*name != '/') {
        error_set(error,
                  "%s: there is no %s on the PATH; put it there, or name your %s executable as "
                  "\"engine = PATH\" under [game]",
                  from, name, kind->title);
    } else {
        error_set(error, "%s: the engine %s %s", from, name,
                  folder_exists(name) ? "is a folder; name the executable in it"
                  : file_exists(name) ? "is not executable; run chmod +x on it"
                                      : "does not exist");
    }
    return NULL;
}

bool engine_add_to_build(const char *path, uint64_t *build, struct error *error) {
    uint64_t hash = 0;
    bool ok = file_hash(path, &hash, error);
    *build += hash;
    return ok;
}

char *engine_unpack_glue(const embedded_file *files, const char *parent, struct error *error) {
    uint64_t hash = 0;
    for (const embedded_file *file = files; file->name; file++)
        hash = hash_add(hash, hash_string((const char *)file->source));
    char *folder = string_format("%s/glue-%016" PRIx64, parent, hash);
    for (const embedded_file *file = files; folder && file->name; file++) {
        char *path = path_join(folder, file->name);
        if (!file_exists(path) &&
            !file_write(path, file->source, strlen((const char *)file->source), error)) {
            free(folder);
            folder = NULL;
        }
        free(path);
    }
    return folder;
}

/* A copy that an exec leaves open. */
static int pass_on(int descriptor) {
    int copy = descriptor < 0 ? -1 : fcntl(descriptor, F_DUPFD, FIRST_PASSED);
    if (copy < 0) stop_refused("cannot pass a file on to the engine: %s", strerror(errno));
    return copy;
}

static char *list_changes(const target_options *options) {
    text lines = {0};
    for (size_t i = 0; options->settings && i < options->settings->count; i++) {
        const setting *wanted = &options->settings->items[i];
        const setting *own =
            options->defaults ? settings_find(options->defaults, wanted->name) : NULL;
        if (isnan(wanted->value) || (own && own->value == wanted->value)) continue;
        text_printf(&lines, "%s=%s\n", wanted->name, number_exact(wanted->value).digits);
    }
    return text_take(&lines);
}

/* The engine does not inherit the variable, whose length would move all that is on its stack. */
static page_tracking take_tracking(void) {
    const char *name = getenv(TRACKING_VARIABLE);
    page_tracking how = !name || !*name                    ? TRACK_BY_EITHER
                        : strcmp(name, "userfaultfd") == 0 ? TRACK_BY_USERFAULTFD
                                                           : TRACK_BY_MPROTECT;
    if (how == TRACK_BY_MPROTECT && strcmp(name, "mprotect") != 0)
        stop_refused(TRACKING_VARIABLE " is \"%s\"; it must be userfaultfd or mprotect", name);
    unsetenv(TRACKING_VARIABLE);
    return how;
}

static void leave_request(const engine_facts *kind, const target_options *options,
                          instance_link link) {
    const struct project *project = options->project;
    engine_request request = {
        .plain = {.memory_file = pass_on(link.memory_file),
                  .lifeline = pass_on(link.lifeline),
                  .seed = options->seed,
                  .memory_mb = project->memory_mb,
                  .memory_is_set = project->memory_is_set,
                  .conditions = kind->can_vary ? options->conditions : (conditions){0},
                  .costs = kind->costs,
                  .tracking = take_tracking(),
                  .can_vary = kind->can_vary,
                  .windows_paths = project->windows_paths,
                  .window = options->window != NULL},
        .level = (char *)options->level,
        .changes = list_changes(options),
        .adapter = path_join(project->folder, project->adapter),
        .source = project->adapter};
    text bytes = {0};
    request_write(&request, &bytes);
    int file = pass_on(memfd_create("foothold", MFD_CLOEXEC));
    if (!file_write_all(file, bytes.items, bytes.count)) memory_exhausted();
    setenv(REQUEST_VARIABLE, string_format("%d", file), true);
}

static void prepend_to_variable(const char *name, const char *item) {
    const char *before = getenv(name);
    setenv(name, before && *before ? string_format("%s:%s", item, before) : item, true);
}

static char *replace_level(const char *argument, const char *level) {
    static const char mark[] = "{level}";
    text out = {0};
    for (const char *found; (found = strstr(argument, mark)); argument = found + strlen(mark))
        text_printf(&out, "%.*s%s", (int)(found - argument), argument, level);
    text_printf(&out, "%s", argument);
    return text_take(&out);
}

char *engine_game_folder(const char *folder, const target_options *options) {
    if (!options->window) return string_copy(folder);
    char *copy = string_format("%s/game/%s", options->window, path_name(folder));
    struct error error;
    if (!tree_copy(folder, copy, &error)) stop_refused("%s", error.message);
    return copy;
}

/* Points `variable` at the user's own file, unless it is set or there is no such file. */
static void keep_finding(const char *variable, const char *folder, const char *name) {
    char *path = path_join(folder, name);
    if (file_exists(path)) setenv(variable, path, false);
    free(path);
}

/* The display and the sound server have their sockets elsewhere, but look in the home folder for
 * what lets them connect. */
static void move_home(const char *window) {
    const char *old = getenv("HOME"), *config = getenv("XDG_CONFIG_HOME");
    if (old && *old) {
        if (!config || !*config) config = path_join(old, ".config");
        keep_finding("XAUTHORITY", old, ".Xauthority");
        keep_finding("PULSE_COOKIE", config, "pulse/cookie");
        keep_finding("PULSE_CLIENTCONFIG", config, "pulse/client.conf");
    }
    char *home = path_join(window, "home");
    struct error error;
    if (!folder_make(home, &error)) stop_refused("%s", error.message);
    setenv("HOME", home, true);
    setenv("TMPDIR", window, true);
    static const char *const under_home[] = {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                             "XDG_STATE_HOME"};
    for (size_t i = 0; i < COUNT_OF(under_home); i++) unsetenv(under_home[i]);
}

void engine_exec(const engine_facts *kind, const char *folder, string_list *command,
                 const target_options *options, instance_link link) {
    const struct project *project = options->project;
    const char *level = options->level          ? options->level
                        : project->levels.count ? project->levels.items[0]
                                                : "game";
    for (size_t i = 0; i < project->arguments.count; i++)
        LIST_PUSH(command, replace_level(project->arguments.items[i], level));
    LIST_PUSH(command, NULL);
    leave_request(kind, options, link);
    if (options->window) {
        move_home(options->window);
    } else {
        /* A run on a desktop must be the run in CI. There, D-Bus would also start a program. */
        static const char *const desktop[] = {"DISPLAY", "WAYLAND_DISPLAY",
                                              "DBUS_SESSION_BUS_ADDRESS"};
        for (size_t i = 0; i < COUNT_OF(desktop); i++) unsetenv(desktop[i]);
    }

    /* By a descriptor, since LD_PRELOAD cannot name a path that has a space or a colon. It is the
     * folder's, so that $ORIGIN leads to the libraries that are bundled there. */
    const char *library = find_library(kind);
    int opened = pass_on(library ? open(path_folder(library), O_PATH | O_CLOEXEC) : -1);
    prepend_to_variable("LD_PRELOAD",
                        string_format("/proc/self/fd/%d/%s", opened, path_name(library)));
    /* The kernel would write the number of the core into pages that a snapshot watches. */
    prepend_to_variable("GLIBC_TUNABLES", "glibc.pthread.rseq=0");
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    setrlimit(RLIMIT_STACK, &(struct rlimit){WHOLE_STACK_BYTES, stack.rlim_max});
    personality(ADDR_NO_RANDOMIZE); /* a container may refuse, and then pointers are masked */

    if (chdir(folder) != 0) stop_refused("%s: %s", folder, strerror(errno));
    link.status->call = CALL_LOAD;
    link.status->stop = STOP_NOT_ENTERED;
    snprintf(link.status->cause, sizeof link.status->cause, "%s", command->items[0]);
    execv(command->items[0], command->items);
    stop_refused("cannot run %s: %s", command->items[0], strerror(errno));
}
