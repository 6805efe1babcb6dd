/* The way from a project to its routes, and from a replay back to its project. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "project/replay.h"

char *replay_route_path(const struct project *project, const char *level) {
    char *stem = path_safe_name(level), *name = string_format("%s%s", stem, REPLAY_SUFFIX);
    char *path = path_join(project->routes, name);
    free(name);
    free(stem);
    return path;
}

/* No safe name has an @, so this is never another level's. */
char *replay_seed_route_path(const struct project *project, const char *level, uint64_t seed) {
    char *stem = path_safe_name(level);
    char *name = string_format("%s@%" PRIu64 REPLAY_SUFFIX, stem, seed);
    char *path = path_join(project->routes, name);
    free(name);
    free(stem);
    return path;
}

uint64_t replay_level_hash(const struct project *project, const char *level) {
    char *path = path_join(project->folder, level);
    text content = {0};
    bool found =
        file_exists(path) && file_read(path, REPLAY_MOST_BYTES, &content, &(struct error){0});
    size_t kept = 0;
    for (size_t i = 0; i < content.count; i++)
        if (content.items[i] != '\r') content.items[kept++] = content.items[i];
    uint64_t hash = found ? hash_bytes(content.items, kept) : 0;
    LIST_FREE(&content);
    free(path);
    return hash;
}

/* Takes `path`. */
static bool save_as(const struct project *project, replay *route, char *path, struct error *error) {
    free(route->target);
    char *folder = path_folder(path);
    route->target = path_relative(folder, project->target);
    free(folder);
    route->level_hash = replay_level_hash(project, route->level);
    bool ok = replay_write(path, route, error);
    free(path);
    return ok;
}

bool replay_save_route(const struct project *project, replay *route, struct error *error) {
    return save_as(project, route, replay_route_path(project, route->level), error);
}

bool replay_save_seed_route(const struct project *project, replay *route, struct error *error) {
    return save_as(project, route, replay_seed_route_path(project, route->level, route->seed),
                   error);
}

char *replay_target_route_path(const char *route_path, size_t number) {
    int stem = (int)(strlen(route_path) - strlen(REPLAY_SUFFIX));
    return string_format("%.*s.targets/%zu%s", stem, route_path, number, REPLAY_SUFFIX);
}

bool replay_save_target_routes(const struct project *project, const char *route_path,
                               const string_list *texts, struct error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < texts->count; i++) {
        char *path = replay_target_route_path(route_path, i + 1);
        replay route;
        ok = replay_parse(path, texts->items[i], strlen(texts->items[i]), &route, error) &&
             save_as(project, &route, string_copy(path), error);
        replay_free(&route);
        free(path);
    }
    for (size_t number = texts->count + 1, more = true; ok && more; number++) {
        char *path = replay_target_route_path(route_path, number);
        more = file_exists(path);
        ok = !more || unlink(path) == 0 ||
             FAIL(error, "%s: cannot remove this old route: %s", path, strerror(errno));
        free(path);
    }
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
