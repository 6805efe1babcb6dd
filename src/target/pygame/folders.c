#include "target/pygame/folders.h"

#include <glob.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

enum { MOST_SCRIPT_BYTES = 1 << 24, MOST_PATH_BYTES = 200, MOST_LEVELS_UP = 2 };

/* Appends what stands between quotes on a line, if it could be a relative path. */
static void add_quoted(const char *source, string_list *out) {
    for (const char *at = source; (at = strpbrk(at, "\"'"));) {
        const char ends[] = {*at++, '\n', '\0'};
        size_t length = strcspn(at, ends);
        if (at[length] != *ends) continue;
        if (length && length < MOST_PATH_BYTES && *at != '/')
            LIST_PUSH(out, string_format("%.*s", (int)length, at));
        at += length + 1;
    }
}

static string_list find_quoted(const char *folder) {
    text pattern = {0};
    text_add_glob_literal(&pattern, folder);
    text_printf(&pattern, "/*.py");
    string_list quoted = {0};
    glob_t scripts = {0};
    glob(pattern.items, 0, NULL, &scripts);
    for (size_t i = 0; i < scripts.gl_pathc; i++) {
        text source = {0};
        if (file_read(scripts.gl_pathv[i], MOST_SCRIPT_BYTES, &source, &(struct error){0}) &&
            source.count)
            add_quoted(source.items, &quoted);
        LIST_FREE(&source);
    }
    globfree(&scripts);
    LIST_FREE(&pattern);
    return quoted;
}

static bool exists_in(const char *folder, const char *name) {
    char *path = path_join(folder, name);
    bool exists = file_exists(path) || folder_exists(path);
    free(path);
    return exists;
}

static void go_up(char **folder) {
    char *above = path_folder(*folder);
    free(*folder);
    *folder = above;
}

static char *guess_working(const char *script, const string_list *quoted) {
    char *folder = path_folder(script), *best = NULL;
    for (size_t up = 0, most = 0; up <= MOST_LEVELS_UP; up++) {
        size_t found = 0;
        for (size_t i = 0; i < quoted->count; i++) {
            const char *name = quoted->items[i];
            bool is_dots = !name[strspn(name, "./")];
            found += is_dots ? !up && strcmp(name, "..") == 0 : exists_in(folder, name);
        }
        if (!best || found > most) {
            free(best);
            best = string_copy(folder);
            most = found;
        }
        go_up(&folder);
    }
    free(folder);
    return best;
}

game_folders folders_find(const struct project *project) {
    char *home = path_folder(project->game), *config = path_absolute(project->folder);
    string_list quoted = find_quoted(home);
    char *working = project->working_folder ? string_copy(project->working_folder)
                                            : guess_working(project->game, &quoted);
    bool climbs = false;
    for (size_t i = 0; i < quoted.count; i++) {
        const char *name = quoted.items[i];
        climbs |= strcmp(name, "..") == 0 || (!strncmp(name, "../", 3) && exists_in(working, name));
    }
    char *top = string_copy(working);
    if (climbs) go_up(&top);
    while (!path_is_within(project->game, top) ||
           (path_is_within(top, config) && strcmp(top, config) != 0))
        go_up(&top);
    string_list_free(&quoted);
    free(config);
    free(home);
    return (game_folders){working, top};
}
