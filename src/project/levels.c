#include "project/levels.h"

#include <errno.h>
#include <glob.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"

static bool add_name(string_list *levels, const char *name, struct error *error) {
    if (string_list_find(levels, name) >= 0) return true;
    if (levels->count == LEVELS_MOST) return FAIL(error, "there are more than %d", LEVELS_MOST);
    string_list_add(levels, name);
    return true;
}

/* A file such as "Cave [old].tmx" stands for itself. */
static bool is_pattern(const char *folder, const char *typed) {
    const char *bracket = strchr(typed, '[');
    if (!strpbrk(typed, "*?") && !(bracket && strchr(bracket, ']'))) return false;
    char *path = path_join(folder, typed);
    bool literal = file_exists(path);
    free(path);
    return !literal;
}

/* Levels in a folder that cannot be read must not go unchecked in silence. */
static int stop_if_unreadable(const char *path, int cause) {
    (void)path;
    return cause != ENOENT && cause != ENOTDIR;
}

bool levels_add(string_list *levels, const char *folder, const char *typed, struct error *error) {
    if (!is_pattern(folder, typed)) return add_name(levels, typed, error);
    if (strstr(typed, "**"))
        return FAIL(error, "\"%s\" has **, which is not supported; list each depth, as in *, */*",
                    typed);
    while (typed[0] == '.' && typed[1] == '/') typed += 1 + strspn(typed + 1, "/");

    char *prefix = path_join(*typed == '/' ? "" : folder, "");
    text whole = {0};
    text_add_glob_literal(&whole, prefix);
    text_printf(&whole, "%s", typed);
    glob_t found = {0};
    int status = glob(whole.items, GLOB_NOSORT, stop_if_unreadable, &found);
    LIST_FREE(&whole);
    bool ok = status == 0;
    if (ok) {
        qsort(found.gl_pathv, found.gl_pathc, sizeof(char *), strings_natural_order);
    } else if (status == GLOB_NOMATCH) {
        error_set(error, "\"%s\" matches nothing in %s%s", typed, folder,
                  strchr(typed, '\\') ? "; write / between folders" : "");
    } else {
        error_set(error, "\"%s\" leads to a folder that cannot be read", typed);
    }
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        ok = add_name(levels, found.gl_pathv[i] + strlen(prefix), error);
    globfree(&found);
    free(prefix);
    return ok;
}
