#include "host/script.h"

#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "host/sandbox/sandbox.h"
#include "host/stop.h"

enum { MOST_FILE_BYTES = 256 << 20 };

static const char *project_folder;
static uint64_t files_hash;

char *script_engine(const project *opened, error *why) {
    if (!sandbox_exists) {
        error_set(why,
                  "%s: JavaScript games cannot run under AddressSanitizer; use a foothold that "
                  "was built without it",
                  opened->target);
        return NULL;
    }
    char *found = path_find_ours("foothold-js.so", "../lib/foothold");
    if (!found)
        error_set(why,
                  "%s: this is a JavaScript game, and foothold-js.so is neither beside this "
                  "foothold nor in ../lib/foothold from it. Building it needs QuickJS: run ./dev "
                  "build, or install libquickjs (Debian, Ubuntu) or quickjs (conda-forge) and "
                  "configure again",
                  opened->target);
    return found;
}

/* Links are resolved first, so that none leads out. */
static bool read_inside(const char *path, text *content, error *why) {
    char *joined = path_join(project_folder, path), *absolute = path_absolute(joined);
    char *way = path_relative(project_folder, absolute);
    bool outside = strncmp(way, "../", 3) == 0 || strcmp(way, "..") == 0;
    free(way);
    free(joined);
    if (outside)
        stop_refused("the game reads %s, which is outside the project's folder; put " PROJECT_FILE
                     " in a folder that holds all of the game",
                     path);
    bool ok = file_read(absolute, MOST_FILE_BYTES, content, why);
    if (ok) files_hash = hash_add(files_hash, hash_bytes(content->items, content->count));
    free(absolute);
    return ok;
}

const script_link *script_link_to(const project *opened) {
    static script_link link;
    project_folder = opened->folder;
    link = (script_link){.version = SCRIPT_LINK_VERSION,
                         .page = opened->page,
                         .scripts = &opened->scripts,
                         .adapter = opened->adapter,
                         .read = read_inside,
                         .refused = stop_refused,
                         .crashed = stop_crashed};
    return &link;
}

uint64_t script_files_hash(void) {
    return files_hash;
}
