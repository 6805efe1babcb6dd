#include "target/browser/stale.h"

#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"

/* A build that is kept in version control is checked out along with its sources, in any order. */
enum { CHECKOUT_SECONDS = 10, MOST_PAGE_BYTES = 1 << 20 };

typedef struct newest_file {
    double seconds;
    char *path; /* from the project's folder */
} newest_file;

static bool is_for_foothold(const struct project *project, const char *path) {
    return strcmp(path, project->adapter) == 0 || string_list_find(&project->preload, path) >= 0;
}

/* Takes in a file, or all that are under a folder. */
static void find_newest(const struct project *project, const char *name, newest_file *newest) {
    char *top = path_join(project->folder, name);
    FTS *walk = fts_open((char *[]){top, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_name[0] == '.' || path_ends_with(entry->fts_name, "~")) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F) {
            struct timespec changed = entry->fts_statp->st_mtim;
            double seconds = (double)changed.tv_sec + (double)changed.tv_nsec / 1e9;
            const char *path = entry->fts_path + strlen(top) - strlen(name);
            if (seconds <= newest->seconds || is_for_foothold(project, path)) continue;
            free(newest->path);
            *newest = (newest_file){seconds, string_copy(path)};
        }
    }
    if (walk) fts_close(walk);
    free(top);
}

static bool is_under(const char *path, const char *folder) {
    return string_starts_with(path, folder) && path[strlen(folder)] == '/';
}

static bool has_script_under(const struct project *project, const char *folder) {
    char *path = path_join(project->folder, project->page);
    text page = {0};
    struct error ignored;
    bool found = false;
    const char *at = file_read(path, MOST_PAGE_BYTES, &page, &ignored) ? page.items : NULL;
    while (!found && at && (at = strcasestr(at, "<script")) && (at = strcasestr(at, "src="))) {
        at += strlen("src=");
        found = is_under(at + strspn(at, "\"'./"), folder);
    }
    LIST_FREE(&page);
    free(path);
    return found;
}

bool build_is_current(const struct project *project, string_list *warnings, struct error *error) {
    char *manifest = path_join(project->folder, "package.json");
    bool is_package = file_exists(manifest);
    free(manifest);
    if (!is_package || !project->page) return true;
    bool is_ours = is_under(project->page, PROJECT_BUILD_FOLDER);
    bool holds_page = is_ours || is_under(project->page, "dist");
    if (!holds_page && !has_script_under(project, "dist")) return true;
    newest_file built = {0}, source = {0};
    find_newest(project, is_ours ? PROJECT_BUILD_FOLDER : "dist", &built);
    find_newest(project, "src", &source);
    /* A page that is not built reads these where they are. */
    static const char *const copied[] = {"public",     "static",  "assets",
                                         "index.html", "main.ts", "main.js"};
    for (size_t i = 0; holds_page && i < COUNT_OF(copied); i++)
        find_newest(project, copied[i], &source);
    bool ok =
        !built.path || source.seconds <= built.seconds + (is_ours ? 0 : CHECKOUT_SECONDS) ||
        FAIL(error, "%s has changed since the game was built; " PROJECT_BUILD_ADVICE, source.path);
    if (!ok && !is_ours) string_list_add(warnings, error->message);
    free(built.path);
    free(source.path);
    return ok || !is_ours;
}
