/* A game in C or C++, to be built as a module. */
#include <string.h>

#include "base/path.h"
#include "init/kind.h"
#include "init/match.h"
#include "init/template.h"
#include "project/project.h"

typedef struct c_sources {
    char *main;          /* the nearest file that defines main, or NULL */
    string_list sources; /* the others that would be linked with it */
    string_list headers; /* the folders that hold headers */
} c_sources;

static bool is_cpp(const char *path) {
    return path_is_named(path, PATTERNS("*.cpp", "*.cc", "*.cxx"));
}

static bool defines_main(const char *code) {
    return match_any(code,
                     "^[[:blank:]]*((int|void|auto)[[:blank:]]+)?main[[:blank:]]*\\([^;]*$") ||
           strstr(code, "\nint main(");
}

/* Adds the last part of each #include "name". */
static void note_includes(const char *code, string_list *names) {
    for (const char *at = code; (at = strstr(at, "#include"));) {
        at += strlen("#include");
        at += strspn(at, " \t");
        if (*at != '"') continue;
        char *name = string_format("%.*s", (int)strcspn(at + 1, "\"\n"), at + 1);
        if (string_list_find(names, path_name(name)) < 0) string_list_add(names, path_name(name));
        free(name);
    }
}

static void find_sources(const folder_scan *scan, c_sources *found) {
    string_list candidates = {0}, included = {0};
    for (size_t i = 0; i < scan->files.count; i++) {
        const char *path = scan->files.items[i];
        if (!is_cpp(path) && !path_is_named(path, PATTERNS("*.c"))) continue;
        char *code = scan_read(scan, path);
        note_includes(code, &included);
        if (!defines_main(code)) {
            string_list_add(&candidates, path);
        } else if (!found->main || (path_is_named(path, PATTERNS("main.*")) &&
                                    path_depth(path) == path_depth(found->main))) {
            free(found->main);
            found->main = string_copy(path);
        }
        free(code);
    }
    for (size_t i = 0; i < candidates.count; i++)
        if (string_list_find(&included, path_name(candidates.items[i])) < 0)
            string_list_add(&found->sources, candidates.items[i]);
    string_list_free(&included);
    string_list_free(&candidates);
}

/* Notes the folder to pass to -I, which for include/game/hero.h is include. */
static void note_header(const char *path, string_list *folders) {
    const char *include = strstr(path, "include/");
    char *folder =
        include ? string_format("%.*sinclude", (int)(include - path), path) : path_folder(path);
    if (string_list_find(folders, folder) < 0) string_list_add(folders, folder);
    free(folder);
}

static text begin_compile_command(void) {
    text command = {0};
    text_printf(&command, "cc -O2 -ffp-contract=off -shared -fPIC");
    char *ours = path_find_ours("include/foothold", ".."),
         *headers = ours ? path_folder(ours) : NULL;
    if (!headers) {
        text_printf(&command, " $(pkg-config --cflags foothold)");
    } else if (strcmp(headers, "/usr/include") != 0 && strcmp(headers, "/usr/local/include") != 0) {
        command_add_path(&command, "-I", headers);
    }
    free(headers);
    free(ours);
    return command;
}

static void plan_c_starter(init_plan *plan) {
    template_add_file(plan, "game.c", "starter.c.in", NULL);
    template_add_file(plan, PROJECT_FILE, "native.ini.in", VALUES("@MODULE@", "game.so"));
    text compile = begin_compile_command();
    plan->what = string_copy("a starter game in C");
    plan->steps = template_fill("starter-c.steps.in", VALUES("@COMPILE@", compile.items));
    LIST_FREE(&compile);
}

static const char *native_game(const c_sources *found) {
    return found->main ? found->main : found->sources.count ? found->sources.items[0] : NULL;
}

static void plan_native_adapter(init_plan *plan, const c_sources *found) {
    bool any_cpp = found->main && is_cpp(found->main);
    for (size_t i = 0; i < found->sources.count; i++)
        any_cpp = any_cpp || is_cpp(found->sources.items[i]);
    bool cpp = found->main ? is_cpp(found->main) : any_cpp;
    const char *adapter = cpp ? "adapter.cpp" : "adapter.c";
    char *include = found->main ? template_fill("include-main.in", VALUES("@MAIN@", found->main))
                                : template_fill("include-headers.in", NULL);

    /* The linker drops what only the game's main reaches, and lists what the rest lacks. */
    text compile = begin_compile_command();
    for (size_t i = 0; i < found->headers.count; i++)
        command_add_path(&compile, "-I", found->headers.items[i]);
    text_printf(&compile,
                " \\\n    -fvisibility=hidden -ffunction-sections -fdata-sections "
                "-Wl,--gc-sections,--no-undefined \\\n    %s",
                adapter);
    for (size_t i = 0; i < found->sources.count; i++)
        command_add_path(&compile, "", found->sources.items[i]);
    text_printf(&compile, " -o adapter.so -lm%s", any_cpp ? " -lstdc++" : "");

    const char *const *values =
        VALUES("@ADAPTER@", adapter, "@INCLUDE@", include, "@MODULE@", "adapter.so");
    template_add_file(plan, adapter, "adapter.c.in", values);
    template_add_file(plan, PROJECT_FILE, "native.ini.in", values);
    plan->what = string_format("an adapter to fill in, for the game in %s", native_game(found));
    plan->steps = template_fill("adapter-c.steps.in",
                                VALUES("@ADAPTER@", adapter, "@COMPILE@", compile.items));
    LIST_FREE(&compile);
    free(include);
}

static void sources_free(c_sources *found) {
    free(found->main);
    string_list_free(&found->sources);
    string_list_free(&found->headers);
}

static char *find(const folder_scan *scan) {
    c_sources found = {0};
    find_sources(scan, &found);
    char *game = string_copy(native_game(&found));
    sources_free(&found);
    return game;
}

static bool plan(init_plan *plan, const folder_scan *scan, const char *game, struct error *error) {
    (void)error;
    if (!game) {
        plan_c_starter(plan);
        return true;
    }
    c_sources found = {0};
    find_sources(scan, &found);
    for (size_t i = 0; i < scan->files.count; i++)
        if (path_is_named(scan->files.items[i], PATTERNS("*.h", "*.hh", "*.hpp")))
            note_header(scan->files.items[i], &found.headers);
    plan_native_adapter(plan, &found);
    sources_free(&found);
    return true;
}

const init_kind init_module = {INIT_C, "C or C++ source", find, plan};
