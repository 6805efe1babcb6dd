#include "base/path.h"

#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "base/text.h"

char *path_join(const char *folder, const char *name) {
    if (name[0] == '/' || !*folder || strcmp(folder, ".") == 0) return string_copy(name);
    return string_format("%s%s%s", folder, path_ends_with(folder, "/") ? "" : "/", name);
}

char *path_folder(const char *path) {
    char *scratch = string_copy(path);
    char *folder = string_copy(dirname(scratch));
    free(scratch);
    return folder;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_absolute(const char *path) {
    char *resolved = realpath(path, NULL);
    if (resolved) return resolved;
    char *folder = path_folder(path);
    if (strcmp(folder, path) == 0) return folder;
    char *above = path_absolute(folder);
    char *joined = path_join(above, path_name(path));
    free(above);
    free(folder);
    return joined;
}

char *path_relative(const char *folder, const char *path) {
    char *start = path_absolute(folder), *end = path_absolute(path);
    char *from = path_join(start, ""), *to = path_join(end, ""); /* each ends in a slash */
    free(start);
    free(end);
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/') shared = i + 1;
    text way = {0};
    for (const char *c = from + shared; *c; c++)
        if (*c == '/') text_printf(&way, "../");
    text_printf(&way, "%s", to + shared);
    free(from);
    free(to);
    if (!way.count) text_printf(&way, "./");
    way.count--;
    return text_take(&way);
}

char *path_inside(const char *folder, const char *name) {
    char *joined = path_join(folder, name), *absolute = path_absolute(joined);
    char *relative = path_relative(folder, absolute);
    bool outside = strncmp(relative, "../", 3) == 0 || strcmp(relative, "..") == 0;
    free(relative);
    free(joined);
    if (!outside) return absolute;
    free(absolute);
    return NULL;
}

bool path_is_within(const char *path, const char *folder) {
    const char *rest = string_after(path, folder);
    return rest && (!*rest || *rest == '/' || path_ends_with(folder, "/"));
}

char *path_find_ours(const char *name, const char *installed) {
    char *program = path_absolute("/proc/self/exe"), *folder = path_folder(program), *found = NULL;
    for (int place = 0; place < 2 && !found; place++) {
        char *path = string_format("%s/%s/%s", folder, place ? installed : ".", name);
        found = realpath(path, NULL);
        free(path);
    }
    free(folder);
    free(program);
    return found;
}

bool path_ends_with(const char *path, const char *ending) {
    size_t length = strlen(path), wanted = strlen(ending);
    return length >= wanted && strcasecmp(path + length - wanted, ending) == 0;
}

char *path_safe_name(const char *label) {
    enum { LONGEST = 100 };
    text name = {0};
    bool lossy = !*label || strlen(label) > LONGEST;
    for (size_t i = 0; label[i] && i < LONGEST; i++) {
        char c = label[i];
        /* Two hyphens stand for a slash, so one stands for itself only away from both. */
        bool lone_hyphen =
            c == '-' && i && !strchr("-/", label[i - 1]) && !strchr("-/", label[i + 1]);
        bool kept = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
                    (c == '.' && i) || lone_hyphen;
        /* Capitals count as a loss, because "A" and "a" are one file on some systems. */
        bool readable = kept || (c >= 'A' && c <= 'Z');
        lossy |= !kept && !(c == '/' && i);
        text_add(&name, readable ? &c : i ? "-" : "_", 1);
        if (c == '/' && i) text_add(&name, "-", 1);
    }
    if (lossy) text_printf(&name, "+%06" PRIx64, hash_string(label) >> 40);
    return text_take(&name);
}
