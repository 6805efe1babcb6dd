#include "init/scan.h"

#include <dirent.h>
#include <fnmatch.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "project/source.h"

enum { MOST_ENTRIES = 20000, MOST_FILE_BYTES = 16 << 20 };

bool path_is_named(const char *path, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, path_name(path), FNM_CASEFOLD) != 0) patterns++;
    return *patterns != NULL;
}

size_t path_depth(const char *path) {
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
static string_list list_files(const char *top, size_t depth, bool *has_files) {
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
            if (!path_is_named(name, skipped_files)) {
                *has_files = true;
                if (!folder_exists(whole)) {
                    string_list_add(&files, path);
                } else if (path_depth(path) < depth && !path_is_named(name, skipped_folders)) {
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

folder_scan scan_make(const char *folder, size_t depth) {
    folder_scan scan = {.folder = folder};
    scan.files = list_files(folder, depth, &scan.has_files);
    return scan;
}

char *scan_read(const folder_scan *scan, const char *path) {
    char *whole = path_join(scan->folder, path);
    text bytes = {0}, lines = {0};
    source file = {0};
    struct error ignored;
    if (!file_read(whole, MOST_FILE_BYTES, &bytes, &ignored)) {
        LIST_FREE(&bytes);
    } else if (source_open(whole, bytes.items, bytes.count, &file, &ignored)) {
        for (const char *line; (line = source_next(&file));) text_printf(&lines, "%s\n", line);
        LIST_FREE(&bytes);
        bytes = lines;
    }
    source_free(&file);
    free(whole);
    return text_take(&bytes);
}

void scan_free(folder_scan *scan) {
    string_list_free(&scan->files);
}
