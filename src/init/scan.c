#include "init/scan.h"

#include <dirent.h>
#include <fnmatch.h>
#include <regex.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"

enum { MOST_DEPTH = 4, MOST_ENTRIES = 20000, MOST_FILE_BYTES = 16 << 20 };

#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_named(const char *path, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, path_name(path), FNM_CASEFOLD) != 0) patterns++;
    return *patterns != NULL;
}

bool source_is_cpp(const char *path) {
    return is_named(path, PATTERNS("*.cpp", "*.cc", "*.cxx"));
}

static size_t path_depth(const char *path) {
    size_t depth = 0;
    for (; *path; path++) depth += *path == '/';
    return depth;
}

/* Folders that hold no part of the game itself, and files that an empty project may have. */
static const char *const *const skipped_folders =
    PATTERNS("build", "build[-_]*", "cmake-build-*", "CMakeFiles", "_deps", "node_modules",
             "vendor", "third[-_]party", "thirdparty", "extern", "external", "deps", "test",
             "tests", "tools", "examples", "doc", "docs", "coverage", "foothold*");
static const char *const *const skipped_files =
    PATTERNS(".*", "README*", "LICEN[CS]E*", "COPYING*");

/* Breadth first, and by name within a folder, so that the nearest file comes first. */
static string_list list_files(const char *top, bool *has_files) {
    string_list folders = {0}, files = {0};
    string_list_add(&folders, "");
    for (size_t i = 0; i < folders.count && folders.count + files.count < MOST_ENTRIES; i++) {
        char *folder = string_format("%s/%s", top, folders.items[i]);
        struct dirent **entries = NULL;
        int count = scandir(folder, &entries, NULL, alphasort);
        for (int j = 0; j < count; j++) {
            const char *name = entries[j]->d_name;
            char *path = string_format("%s%s%s", folders.items[i], i ? "/" : "", name);
            char *whole = path_join(top, path);
            if (!is_named(name, skipped_files)) {
                *has_files = true;
                if (!folder_exists(whole)) {
                    string_list_add(&files, path);
                } else if (path_depth(path) < MOST_DEPTH && !is_named(name, skipped_folders)) {
                    string_list_add(&folders, path);
                }
            }
            free(whole);
            free(path);
            free(entries[j]);
        }
        free((void *)entries);
        free(folder);
    }
    string_list_free(&folders);
    return files;
}

/* A file that cannot be read is taken for empty. */
static char *content_of(const char *top, const char *path) {
    char *whole = path_join(top, path);
    text content = {0};
    struct error ignored;
    if (!file_read(whole, MOST_FILE_BYTES, &content, &ignored)) LIST_FREE(&content);
    free(whole);
    return text_take(&content);
}

static bool defines_main(const char *code) {
    regex_t pattern;
    if (regcomp(&pattern, "^[[:blank:]]*((int|void|auto)[[:blank:]]+)?main[[:blank:]]*\\([^;]*$",
                REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
        memory_exhausted();
    bool found = regexec(&pattern, code, 0, NULL, 0) == 0 || strstr(code, "\nint main(");
    regfree(&pattern);
    return found;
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

static void find_sources(const char *top, const string_list *files, folder_scan *found) {
    string_list candidates = {0}, included = {0};
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        if (!source_is_cpp(path) && !is_named(path, PATTERNS("*.c"))) continue;
        char *code = content_of(top, path);
        note_includes(code, &included);
        if (!defines_main(code)) {
            string_list_add(&candidates, path);
        } else if (!found->main || (is_named(path, PATTERNS("main.*")) &&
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

static bool is_served_as_root(const char *top, const char *path, const char *page) {
    const char *source = strcasestr(strcasestr(page, "<script"), "src=\"/");
    if (!source) return false;
    source += strlen("src=\"");
    char *folder = path_folder(path);
    char *script = string_format("%s/%s%.*s", top, folder, (int)strcspn(source, "\"?"), source);
    bool found = file_exists(script);
    free(script);
    free(folder);
    return found;
}

static void note_page(const char *top, const char *path, folder_scan *found) {
    if (found->page &&
        !(is_named(path, PATTERNS("index.*")) && path_depth(path) == path_depth(found->page)))
        return;
    char *page = content_of(top, path);
    if (strcasestr(page, "<script")) {
        free(found->page);
        found->page = string_copy(path);
        found->page_is_root = is_served_as_root(top, path, page);
    }
    free(page);
}

folder_scan folder_scan_make(const char *folder) {
    folder_scan found = {0};
    string_list files = list_files(folder, &found.has_files);
    find_sources(folder, &files, &found);
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i];
        if (is_named(path, PATTERNS("*.h", "*.hh", "*.hpp"))) note_header(path, &found.headers);
        if (is_named(path, PATTERNS("*.html", "*.htm"))) note_page(folder, path, &found);
    }
    string_list_free(&files);
    return found;
}

void folder_scan_free(folder_scan *found) {
    free(found->page);
    free(found->main);
    string_list_free(&found->sources);
    string_list_free(&found->headers);
}
