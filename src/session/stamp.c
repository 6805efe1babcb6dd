#include "session/stamp.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "base/path.h"

uint64_t stamp_file(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0) return 0;
    uint64_t stamp = info.st_mode & S_IFMT;
    DIR *folder = S_ISDIR(info.st_mode) ? opendir(path) : NULL;
    if (folder) {
        /* A sum, because the order of a listing is the file system's own. */
        for (const struct dirent *each; (each = readdir(folder));)
            stamp += hash_string(each->d_name);
        closedir(folder);
    }
    FILE *file = S_ISREG(info.st_mode) ? fopen(path, "rbe") : NULL;
    if (file) {
        char block[65536];
        while (!feof(file) && !ferror(file))
            stamp = hash_add(stamp, hash_bytes(block, fread(block, 1, sizeof block, file)));
        fclose(file);
    }
    return stamp;
}

bool stamp_changed_since(const char *path, struct timespec moment) {
    /* A file that was removed leaves its date on its folder. */
    char *folder = path_folder(path);
    struct stat info;
    bool dated = stat(path, &info) == 0 || stat(folder, &info) == 0;
    free(folder);
    if (!dated) return false;
    return info.st_ctim.tv_sec != moment.tv_sec ? info.st_ctim.tv_sec > moment.tv_sec
                                                : info.st_ctim.tv_nsec > moment.tv_nsec;
}

project_stamps stamp_project(const struct session *session) {
    const struct project *project = &session->project;
    project_stamps stamps = {0};
    if (!path_ends_with(project->target, ".so")) stamps.config = stamp_file(project->target);
    for (size_t i = 0; i < session_level_count(session); i++) {
        const char *name = session->levels.items[i].name;
        char *file = path_join(project->folder, name);
        stamps.levels = hash_add(stamps.levels, hash_string(name));
        stamps.level_files = hash_add(stamps.level_files, stamp_file(file));
        free(file);
    }
    for (size_t i = 0; i < session->levels.count; i++) {
        const level_entry *level = &session->levels.items[i];
        bool has_route = level->route_path && (level->saved || level->unusable);
        stamps.routes = hash_add(stamps.routes, has_route ? stamp_file(level->route_path) : 0);
        for (size_t number = 1; number <= level->saved_targets.count; number++) {
            char *further = replay_target_route_path(level->route_path, number);
            stamps.routes = hash_add(stamps.routes, stamp_file(further));
            free(further);
        }
    }
    return stamps;
}
