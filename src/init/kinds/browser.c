/* A game in a web page. */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "init/browser/bundler.h"
#include "init/browser/engines.h"
#include "init/kind.h"
#include "init/match.h"
#include "init/template.h"
#include "project/project.h"

static bool is_built(const char *path) {
    return strncmp(path, "dist/", strlen("dist/")) == 0;
}

/* The nearest page that has a script; of those equally near, the index. A bundler may add the
 * script itself, and what it has written is not the game's source. */
static char *find(const folder_scan *scan) {
    char *manifest = scan_read(scan, "package.json");
    bool adds_script = bundler_adds_script(manifest);
    bool is_bundled = bundler_is_in(manifest);
    free(manifest);
    const char *found = NULL;
    for (size_t i = 0; i < scan->files.count; i++) {
        const char *path = scan->files.items[i];
        if (!path_is_named(path, PATTERNS("*.html", "*.htm"))) continue;
        bool is_better =
            !found || (is_bundled && is_built(found) && !is_built(path)) ||
            (path_is_named(path, PATTERNS("index.*")) && path_depth(path) == path_depth(found));
        if (!is_better) continue;
        char *page = scan_read(scan, path);
        if (adds_script || strcasestr(page, "<script")) found = path;
        free(page);
    }
    return string_copy(found);
}

/* A page sees the config's folder as "/", so one that is served from a subfolder is refused. */
static bool is_site_root(const folder_scan *scan, const char *path, struct error *error) {
    char *content = scan_read(scan, path), *page = path_join(scan->folder, path);
    char *root = path_folder(page), *script = NULL;
    const char *first = strcasestr(content, "<script");
    const char *source = first ? strcasestr(first, "src=\"/") : NULL;
    if (source) {
        source += strlen("src=\"");
        script = string_format("%s%.*s", root, (int)strcspn(source, "\"?"), source);
    }
    char *manifest = scan_read(&(folder_scan){.folder = root}, "package.json");
    bool ok =
        path_depth(path) == 0 || ((!script || !file_exists(script)) && !bundler_is_in(manifest));
    free(manifest);
    if (!ok) {
        text command = {0};
        command_add_path(&command, "foothold init ", root);
        error_set(error, "%s is served from its own folder, so run:%s", page, command.items);
        LIST_FREE(&command);
    }
    free(script);
    free(root);
    free(page);
    free(content);
    return ok;
}

static void plan_starter(init_plan *plan) {
    template_add_file(plan, "index.html", "starter.html.in", NULL);
    template_add_file(plan, "game.js", "starter.js.in", NULL);
    template_add_file(plan, "adapter.js", "starter-adapter.js.in", NULL);
    template_add_file(plan, PROJECT_FILE, "page.ini.in", VALUES("@PAGE@", "index.html"));
    plan->runs = true;
    plan->what = string_copy("a starter game in JavaScript");
    plan->steps = template_fill("starter-js.steps.in", NULL);
}

static char *describe_steps(const folder_scan *scan, const char *page, const bundler *build,
                            const engine_draft *draft) {
    text steps = {0};
    const char *install = build->name ? bundler_install_command(scan) : NULL;
    if (install) text_printf(&steps, "%s\n", install);
    if (build->name) text_printf(&steps, "%s\n", build->command);
    if (strstr(build->command, PROJECT_BUILD_FOLDER))
        text_printf(&steps, "# Keep " PROJECT_BUILD_FOLDER " out of version control.\n");
    char *html = scan_read(scan, page);
    char *remote = match_first(html, "(?i)<script[^>]* src=[\"']?((https?:)?//[^\"' >]*)");
    if (remote)
        text_printf(&steps, "# The page loads %s; a check says how to get a copy.\n", remote);
    char *rest = template_fill("adapter-js.steps.in", NULL);
    text_printf(&steps, "%s%s",
                draft->engine
                    ? draft->left
                    : "# Fill in the TODOs in adapter.js. The page itself does not change.\n",
                rest);
    free(rest);
    free(remote);
    free(html);
    return text_take(&steps);
}

static void plan_game(init_plan *plan, const folder_scan *scan, const char *page,
                      const bundler *build) {
    char *folder = string_format("%.*s", build->name ? 0 : (int)(path_name(page) - page), page);
    engine_draft draft = engine_draft_make(scan, page, folder);
    if (!draft.engine && *folder) draft = engine_draft_make(scan, page, "");
    if (draft.engine) {
        LIST_PUSH(&plan->files, (init_file){"adapter.js", string_copy(draft.adapter)});
    } else {
        template_add_file(plan, "adapter.js", "adapter.js.in", NULL);
    }
    if (build->vite_config)
        LIST_PUSH(&plan->files, (init_file){BUNDLER_VITE_CONFIG, string_copy(build->vite_config)});
    char *quoted = config_quote(build->page), *command = string_printable(build->command);
    template_add_file(plan, PROJECT_FILE, build->name ? "built-page.ini.in" : "page.ini.in",
                      VALUES("@PAGE@", quoted, "@COMMAND@", command));
    plan->what =
        string_format("an adapter to fill in, for the %s%sgame in %s%s%s",
                      draft.engine ? draft.engine : "", draft.engine ? " " : "", page,
                      build->name ? ", which is built with " : "", build->name ? build->name : "");
    plan->steps = describe_steps(scan, page, build, &draft);
    free(command);
    free(quoted);
    engine_draft_free(&draft);
    free(folder);
}

static bool plan(init_plan *plan, const folder_scan *scan, const char *page, struct error *error) {
    if (!page) {
        plan_starter(plan);
        return true;
    }
    bundler build = bundler_find(scan, page);
    bool ok = build.name || is_site_root(scan, page, error);
    if (ok) plan_game(plan, scan, page, &build);
    bundler_free(&build);
    return ok;
}

const init_kind init_browser = {INIT_JAVASCRIPT, "page with a script", find, plan};
