#include "init/plan.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "init/scan.h"
#include "init/templates.h"
#include "project/project.h"

/* For a template's @NAME@: pairs of a name and its value. */
#define VALUES(...) ((const char *const[]){__VA_ARGS__, NULL})

static char *fill(const char *template, const char *const *values) {
    const embedded_file *file = init_templates;
    while (strcmp(file->name, template) != 0) file++;
    text filled = {0};
    for (const char *at = (const char *)file->source; *at;) {
        const char *const *pair = values;
        while (pair && *pair && strncmp(at, *pair, strlen(*pair)) != 0) pair += 2;
        if (pair && *pair) {
            text_printf(&filled, "%s", pair[1]);
            at += strlen(*pair);
        } else {
            text_add(&filled, at++, 1);
        }
    }
    return text_take(&filled);
}

static void add_file(init_plan *plan, const char *name, const char *template,
                     const char *const *values) {
    LIST_PUSH(&plan->files, (init_file){name, fill(template, values)});
}

static void add_argument(text *command, const char *flag, const char *path) {
    text_printf(command, " %s%s", flag, *path == '-' ? "./" : "");
    text_add_shell_word(command, path);
}

static text begin_compile_command(void) {
    text command = {0};
    text_printf(&command, "cc -O2 -ffp-contract=off -shared -fPIC");
    char *ours = path_find_ours("include/foothold", ".."),
         *headers = ours ? path_folder(ours) : NULL;
    if (!headers) {
        text_printf(&command, " $(pkg-config --cflags foothold)");
    } else if (strcmp(headers, "/usr/include") != 0 && strcmp(headers, "/usr/local/include") != 0) {
        add_argument(&command, "-I", headers);
    }
    free(headers);
    free(ours);
    return command;
}

/* The steps call this program by name only if the user did, since it may not be on the PATH. */
static char *fill_steps(const char *template, const char *adapter, const char *compile) {
    char *program = path_absolute("/proc/self/exe");
    text word = {0};
    text_add_shell_word(&word,
                        strchr(program_invocation_name, '/') ? program : program_invocation_name);
    char *steps = fill(
        template, VALUES("@FOOTHOLD@", word.items, "@ADAPTER@", adapter, "@COMPILE@", compile));
    LIST_FREE(&word);
    free(program);
    return steps;
}

static void plan_c_starter(init_plan *plan) {
    add_file(plan, "game.c", "starter.c.in", NULL);
    add_file(plan, PROJECT_FILE, "native.ini.in", VALUES("@MODULE@", "game.so"));
    text compile = begin_compile_command();
    plan->what = string_copy("a starter game in C");
    plan->steps = fill_steps("starter-c.steps.in", "", compile.items);
    LIST_FREE(&compile);
}

static const char *native_game(const folder_scan *found) {
    return found->main ? found->main : found->sources.count ? found->sources.items[0] : NULL;
}

static void plan_native_adapter(init_plan *plan, const folder_scan *found) {
    bool any_cpp = found->main && source_is_cpp(found->main);
    for (size_t i = 0; i < found->sources.count; i++)
        any_cpp = any_cpp || source_is_cpp(found->sources.items[i]);
    bool cpp = found->main ? source_is_cpp(found->main) : any_cpp;
    const char *adapter = cpp ? "adapter.cpp" : "adapter.c";
    char *include = found->main ? fill("include-main.in", VALUES("@MAIN@", found->main))
                                : fill("include-headers.in", NULL);

    /* The linker drops what only the game's main reaches, and lists what the rest lacks. */
    text compile = begin_compile_command();
    for (size_t i = 0; i < found->headers.count; i++)
        add_argument(&compile, "-I", found->headers.items[i]);
    text_printf(&compile,
                " \\\n    -fvisibility=hidden -ffunction-sections -fdata-sections "
                "-Wl,--gc-sections,--no-undefined \\\n    %s",
                adapter);
    for (size_t i = 0; i < found->sources.count; i++)
        add_argument(&compile, "", found->sources.items[i]);
    text_printf(&compile, " -o adapter.so -lm%s", any_cpp ? " -lstdc++" : "");

    const char *const *values =
        VALUES("@ADAPTER@", adapter, "@INCLUDE@", include, "@MODULE@", "adapter.so");
    add_file(plan, adapter, "adapter.c.in", values);
    add_file(plan, PROJECT_FILE, "native.ini.in", values);
    plan->what = string_format("an adapter to fill in, for the game in %s", native_game(found));
    plan->steps = fill_steps("adapter-c.steps.in", adapter, compile.items);
    LIST_FREE(&compile);
    free(include);
}

/* An adapter for `page`, or if that is NULL a starter game. */
static void plan_page(init_plan *plan, const char *page) {
    if (!page) {
        add_file(plan, "index.html", "starter.html.in", NULL);
        add_file(plan, "game.js", "starter.js.in", NULL);
    }
    add_file(plan, "adapter.js", page ? "adapter.js.in" : "starter-adapter.js.in", NULL);
    const char *name = page ? page : "index.html";
    const char *quote = strchr(name, '"') ? "'" : strpbrk(name, " ,;#'") ? "\"" : "";
    char *quoted = string_format("%s%s%s", quote, name, quote);
    add_file(plan, PROJECT_FILE, "page.ini.in", VALUES("@PAGE@", quoted));
    free(quoted);
    plan->runs = !page;
    plan->what = page ? string_format("an adapter to fill in, for the game in %s", page)
                      : string_copy("a starter game in JavaScript");
    plan->steps = fill_steps(page ? "adapter-js.steps.in" : "starter-js.steps.in", "", "");
}

static bool guess_language(const char *folder, const folder_scan *found, init_language *out,
                           struct error *error) {
    const char *native = native_game(found), *page = found->page;
    if (native && page)
        return FAIL(error, "%s has both %s and %s; choose with --language c or --language js",
                    folder, native, page);
    if (!native && !page && found->has_files)
        return FAIL(error,
                    "%s has files, but no C or C++ source and no page with a script; for a starter "
                    "game, name a new folder or give --language c or --language js",
                    folder);
    *out = page ? INIT_JAVASCRIPT : INIT_C;
    return true;
}

/* A page sees the config's folder as "/", so one that is served from a subfolder is refused. */
static bool is_site_root(const char *folder, const folder_scan *found, struct error *error) {
    if (!found->page_is_root || !strchr(found->page, '/')) return true;
    char *page = path_join(folder, found->page), *root = path_folder(page);
    text command = {0};
    add_argument(&command, "foothold init ", root);
    error_set(error, "%s is served from its own folder, so run:%s", page, command.items);
    LIST_FREE(&command);
    free(root);
    free(page);
    return false;
}

bool init_plan_make(const char *folder, init_language language, init_plan *out,
                    struct error *error) {
    *out = (init_plan){0};
    char *config = path_join(folder, PROJECT_FILE);
    bool ok = !file_exists(config) || FAIL(error,
                                           "%s already exists, so nothing was written; --estimate "
                                           "says what checking that game will cost",
                                           config);
    free(config);
    if (!ok) return false;
    folder_scan found = folder_scan_make(folder);
    ok = language != INIT_GUESS || guess_language(folder, &found, &language, error);
    if (language == INIT_JAVASCRIPT) ok = is_site_root(folder, &found, error);
    if (language == INIT_C && native_game(&found)) {
        plan_native_adapter(out, &found);
    } else if (language == INIT_C) {
        plan_c_starter(out);
    } else if (ok) {
        plan_page(out, found.page);
    }
    folder_scan_free(&found);
    return ok;
}

/* Not file_write, which replaces. O_EXCL also refuses a link that leads nowhere. */
static bool create(const char *path, const char *content, struct error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno == EEXIST) return FAIL(error, "%s already exists", path);
    bool ok = file >= 0 && file_write_all(file, content, strlen(content));
    if (file >= 0 && close(file) != 0) ok = false;
    if (ok) return true;
    error_set(error, "cannot write %s: %s", path, strerror(errno));
    if (file >= 0) unlink(path);
    return false;
}

bool init_plan_write(const init_plan *plan, const char *folder, struct error *error) {
    if (!folder_make(folder, error)) return false;
    string_list written = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < plan->files.count; i++) {
        char *path = path_join(folder, plan->files.items[i].name);
        ok = create(path, plan->files.items[i].content, error);
        if (ok) string_list_add(&written, path);
        free(path);
    }
    for (size_t i = 0; !ok && i < written.count; i++) unlink(written.items[i]);
    string_list_free(&written);
    return ok || FAIL(error, "%s, so nothing was written", error->message);
}

void init_plan_free(init_plan *plan) {
    for (size_t i = 0; i < plan->files.count; i++) free(plan->files.items[i].content);
    LIST_FREE(&plan->files);
    free(plan->what);
    free(plan->steps);
}
