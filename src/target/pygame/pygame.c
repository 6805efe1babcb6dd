#include "target/pygame/pygame.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/fork.h"
#include "base/path.h"
#include "base/tree.h"
#include "target/engine/launch.h"
#include "target/pygame/folders.h"
#include "target/pygame/glue.h"

/* The costs are as measured on public games; see docs/performance.md. */
static const engine_facts pygame = {
    .title = "pygame",
    .usual = "python3",
    .library = "foothold-pygame.so",
    .costs = {.start = 700e6, .tick = 300e3, .save = 400e3, .restore = 300e3, .draw = 10e6}};

static bool claims(const struct project *project) {
    return project->engine_key && strcmp(project->engine_key, "pygame") == 0;
}

/* What a program prints, for free(). Empty if it cannot be run. */
static char *output_of(const char *const *command) {
    int pipe_end;
    pid_t child = fork_with_pipe(&pipe_end);
    if (child == 0) {
        int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
        dup2(pipe_end, STDOUT_FILENO);
        dup2(nowhere, STDIN_FILENO);
        dup2(nowhere, STDERR_FILENO);
        execvp(command[0], (char *const *)command);
        _exit(EXIT_FAILURE);
    }
    if (child < 0) memory_exhausted();
    text printed = {0};
    char block[4096];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(pipe_end, block, sizeof block))) > 0;)
        text_printf(&printed, "%.*s", (int)got, block);
    close(pipe_end);
    waitpid(child, NULL, 0);
    return text_take(&printed);
}

/* The first python3 on the PATH that has pygame, or "". It is asked for its own name, which gets
 * past a shim such as pyenv's. The processes that serve inherit the answer. */
static const char *usual_python(void) {
    static const char question[] = "import sys; sys.path = [p for p in sys.path if p]\n"
                                   "from importlib.util import find_spec\n"
                                   "if find_spec('pygame').origin: print(sys.executable, end='')";
    static char *found;
    if (found) return found;
    char *folders = string_copy(getenv("PATH")), *rest = folders;
    found = string_copy("");
    for (char *folder; !*found && (folder = strsep(&rest, ":"));) {
        char *path = path_join(*folder ? folder : ".", pygame.usual);
        if (file_exists(path)) {
            free(found);
            found = output_of((const char *[]){path, "-B", "-c", question, NULL});
        }
        free(path);
    }
    free(folders);
    return found;
}

/* What pygame.font.SysFont would learn from a child process, which the game may not have. */
static const char *system_fonts(void) {
    static char *listed;
    if (!listed) listed = output_of((const char *[]){"fc-list", ":", "file", "family", "style", 0});
    return listed;
}

static char *find_python(const struct project *project, struct error *error) {
    engine_facts facts = pygame;
    if (project->engine || *(facts.usual = usual_python()))
        return engine_find(&facts, project, error);
    error_set(error,
              "%s: no python3 on the PATH has pygame; install it, activate your virtual "
              "environment, or name its python as \"engine = PATH\" under [game]",
              project->game_from);
    return NULL;
}

/* The journal watches the other files, once the game has read them. */
static void add_script(const char *path, const struct stat *info, void *build) {
    (void)info;
    if (path_ends_with(path, ".py") && !strstr(path, "/site-packages/"))
        engine_add_to_build(path, build, &(struct error){0});
}

static bool inspect(const struct project *project, game_info *out, struct error *error) {
    if (!file_exists(project->game))
        return FAIL(error, "%s: %s %s", project->game_from, project->game,
                    folder_exists(project->game) ? "is a folder; name the script that runs the game"
                                                 : "does not exist");
    char *python = find_python(project, error), *folder = path_folder(project->game);
    char *adapter = path_join(project->folder, project->adapter);
    bool ok = python && engine_add_to_build(adapter, &out->build, error);
    if (ok) {
        tree_visit(folder, add_script, &out->build);
        system_fonts();
    }
    free(adapter);
    free(folder);
    free(python);
    return ok;
}

static void set_environment(const target_options *options) {
    const char *home = getenv("HOME"), *fonts = system_fonts();
    /* The game gets another home, but `pip install --user` has put packages in this one. */
    if (home) setenv("PYTHONUSERBASE", path_join(home, ".local"), false);
    setenv("PYTHONHASHSEED", "0", true);
    setenv("PYGAME_HIDE_SUPPORT_PROMPT", "1", true);
    setenv("OPENBLAS_NUM_THREADS", "1", true); /* pygame imports NumPy, which would start a pool */
    if (!options->window) {
        setenv("SDL_VIDEODRIVER", "dummy", true);
        setenv("SDL_AUDIODRIVER", "dummy", true);
        setenv("SDL_JOYSTICK_HIDAPI", "0", true); /* or it would open USB devices */
        setenv("SDL_HIDAPI_LIBUSB", "0", true);
    }
    int file = memfd_create("fonts", 0);
    if (!file_write_all(file, fonts, strlen(fonts))) memory_exhausted();
    setenv(PYGAME_FONTS_VARIABLE, string_format("%d", file), true);
}

static void serve(const target_options *options, instance_link link) {
    struct error error;
    const struct project *project = options->project;
    const char *python = find_python(project, &error);
    if (!python) stop_refused("%s", error.message);
    game_folders folders = folders_find(project);
    char *top = engine_game_folder(folders.top, options);
    set_environment(options);
    string_list command = {0};
    const char *words[] = {python,        "-B", "-c",
                           (PYGAME_BOOT), top,  path_relative(folders.working, project->game)};
    for (size_t i = 0; i < COUNT_OF(words); i++) string_list_add(&command, words[i]);
    engine_exec(&pygame, string_format("%s%s", top, folders.working + strlen(folders.top)),
                &command, options, link);
}

const target_kind pygame_kind = {
    .claims = claims, .inspect = inspect, .serve = serve, .has_window = true};
