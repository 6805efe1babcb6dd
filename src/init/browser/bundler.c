#include "init/browser/bundler.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "init/match.h"
#include "init/template.h"
#include "project/project.h"

static bool depends_on(const char *manifest, const char *package) {
    char *pattern = string_format("\"%s\"[ \t]*:", package);
    bool found = match_any(manifest, pattern);
    free(pattern);
    return found;
}

bool bundler_is_in(const char *manifest) {
    return depends_on(manifest, "(vite|@vue/cli-service|parcel|webpack|esbuild)");
}

bool bundler_adds_script(const char *manifest) {
    return depends_on(manifest, "(html-webpack-plugin|@vue/cli-service)");
}

/* The project's own build script may name a config that the bundler would not find by itself. */
static char *find_config(const char *manifest) {
    char *script = match_first(manifest, "\"build\"[ \t]*:[ \t]*\"([^\"]*)");
    char *call = script ? match_first(script, "((vite|webpack) [^&;]*)") : NULL;
    char *path = call ? match_first(call, " --?c[onfig]*[ =]([[:alnum:]_./@-]+)") : NULL;
    free(call);
    free(script);
    return path;
}

/* Until 5.61, webpack uses a hash that Node 17 withdrew. */
#define OLD_HASHES "NODE_OPTIONS=--openssl-legacy-provider "

/* Version 4 has no flag against minifying. */
static void write_webpack_command(text *command, const char *manifest, const char *config) {
    bool is_old = match_any(manifest, "\"webpack\"[ \t]*:[ \t]*\"[~^]?4\\.");
    bool has_old_hashes =
        is_old || match_any(manifest, "\"webpack\"[ \t]*:[ \t]*\"[~^]?5\\.([1-5]?[0-9]|60)\\.");
    text_printf(command, "%snpx webpack", has_old_hashes ? OLD_HASHES : "");
    if (config) command_add_path(command, "--config ", config);
    text_printf(command, " --mode %s --devtool source-map",
                is_old ? "development" : "production --no-optimization-minimize");
}

/* Whether webpack's config copies the page, or its folder, to where the bundle goes. */
static bool copies_page(const folder_scan *scan, const char *config, const char *page) {
    char *code = scan_read(scan, config ? config : "webpack.config.js");
    string_list copied = {0};
    match_all(code, "\\bfrom:[^:}]*['\"/]([[:alnum:]_.-]+)/?['\"]", &copied);
    char *folder = path_folder(page);
    bool found = string_list_find(&copied, path_name(page)) >= 0 ||
                 string_list_find(&copied, path_name(folder)) >= 0;
    free(folder);
    string_list_free(&copied);
    free(code);
    return found;
}

bundler bundler_find(const folder_scan *scan, const char *page) {
    char *manifest = scan_read(scan, "package.json"), *html = scan_read(scan, page);
    char *config = find_config(manifest);
    bundler found = {0};
    text command = {0};
    const char *built = NULL;
    if (depends_on(manifest, "vite") && match_any(html, "(?i)type=.?module")) {
        found.name = "Vite";
        text_printf(&command, "npx vite build --config " BUNDLER_VITE_CONFIG);
        char *argument = config ? string_format(", \"%s\"", config) : string_copy("");
        found.vite_config = template_fill("vite.mjs.in", VALUES("@CONFIG@", argument));
        free(argument);
        built = path_name(page);
    } else if (depends_on(manifest, "@vue/cli-service")) {
        /* Its development build puts each module in an eval, where no variable can be found. */
        found.name = "Vue CLI";
        bool is_old = match_any(manifest, "\"@vue/cli-service\"[ \t]*:[ \t]*\"[~^]?[34]\\.");
        text_printf(&command, "%snpx vue-cli-service build --dest " PROJECT_BUILD_FOLDER,
                    is_old ? OLD_HASHES : "");
        built = "index.html";
    } else if (depends_on(manifest, "parcel")) {
        found.name = "Parcel";
        text_printf(&command, "npx parcel build");
        command_add_path(&command, "", page);
        text_printf(&command, " --no-optimize --dist-dir " PROJECT_BUILD_FOLDER);
        built = path_name(page);
    } else if (depends_on(manifest, "webpack")) {
        found.name = "webpack";
        write_webpack_command(&command, manifest, config);
        /* Otherwise the page is written by hand, and looks in the usual place. */
        if (bundler_adds_script(manifest) || copies_page(scan, config, page)) built = "index.html";
        if (built) text_printf(&command, " --output-path \"$PWD/" PROJECT_BUILD_FOLDER "\"");
    } else if (depends_on(manifest, "esbuild") && depends_on(manifest, "build")) {
        found.name = "esbuild";
        bool takes_flags = match_any(manifest, "\"build\"[ \t]*:[ \t]*\"[^\"]*esbuild [^\"&]*\"");
        text_printf(&command, "npm run build%s",
                    takes_flags ? " -- --sourcemap --minify=false" : "");
    }
    found.command = text_take(&command);
    found.page = built ? path_join(PROJECT_BUILD_FOLDER, built) : string_copy(page);
    free(config);
    free(html);
    free(manifest);
    return found;
}

void bundler_free(bundler *found) {
    free(found->command);
    free(found->page);
    free(found->vite_config);
}

const char *bundler_install_command(const folder_scan *scan) {
    char *packages = path_join(scan->folder, "node_modules");
    bool installed = folder_exists(packages);
    free(packages);
    if (installed) return NULL;
    if (string_list_find(&scan->files, "pnpm-lock.yaml") >= 0) return "pnpm install";
    return string_list_find(&scan->files, "yarn.lock") >= 0 ? "yarn install" : "npm install";
}
