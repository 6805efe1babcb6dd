/* The way from a project to its routes, and from a replay back to its project. */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "project/replay.h"

char *replay_route_path(const struct project *project, const char *level) {
    char *stem = path_safe_name(level), *name = string_format("%s%s", stem, REPLAY_SUFFIX);
    char *path = path_join(project->routes, name);
    free(name);
    free(stem);
    return path;
}

bool replay_save_route(const struct project *project, replay *route, struct error *error) {
    free(route->target);
    route->target = path_relative(project->routes, project->target);
    char *path = replay_route_path(project, route->level);
    bool ok = replay_write(path, route, error);
    free(path);
    return ok;
}

/* `name` from `folder` as an absolute path, or NULL if there is no such file. */
static char *find_in(const char *folder, const char *name) {
    char *path = path_join(folder, name), *above = path_folder(path);
    char *absolute = path_absolute(above);
    char *found = file_exists(path) ? path_join(absolute, path_name(path)) : NULL;
    free(absolute);
    free(above);
    free(path);
    return found;
}

char *replay_find_target(const replay *recorded, const char *path, struct error *error) {
    char *folder = path_folder(path);
    const char *target = recorded->target;
    char *found = target ? find_in(folder, target) : NULL;
    /* A checkout elsewhere has another root, but the same layout under it. */
    const char *slash = target && *target == '/' ? target : NULL;
    for (; slash && !found; slash = strchr(slash + 1, '/'))
        if (slash[1] != '/') found = find_in(".", slash + 1);
    /* Else the nearest project above the replay. */
    char *above = path_absolute(folder);
    for (char *end = above + strlen(above); end && !found; end = strrchr(above, '/')) {
        *end = '\0';
        found = find_in(*above ? above : "/", PROJECT_FILE);
    }
    free(above);
    if (!found) found = find_in(".", PROJECT_FILE);
    free(folder);
    if (!found)
        error_set(error, "%s: cannot find %s; name the game's folder or .so file with --target",
                  path, target ? target : "a " PROJECT_FILE);
    return found;
}
