#include "base/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/tree.h"

/* Its time is that of the entry's last use. A folder that lacks it is not ours to remove. */
#define USE_FILE "foothold.lock"

enum { MOST_ENTRIES = 20, MOST_IDLE_SECONDS = 30 * 24 * 60 * 60 };

/* The lock on the entry that this process uses. */
static int in_use = -1;

static bool can_make(const char *folder) {
    if (folder_exists(folder)) return access(folder, W_OK | X_OK) == 0;
    if (file_exists(folder)) return false;
    char *parent = path_folder(folder);
    bool possible = can_make(parent);
    free(parent);
    return possible;
}

/* A relative path would name another place once a game has changed folder. */
static const char *absolute_variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

static char *if_writable(const char *base, const char *name) {
    char *typed = path_join(base, name), *folder = can_make(typed) ? path_absolute(typed) : NULL;
    free(typed);
    return folder;
}

char *cache_folder(void) {
    const char *chosen = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME"),
               *temporary = absolute_variable("TMPDIR");
    char *folder = chosen ? if_writable(chosen, "foothold") : NULL;
    if (!folder && home && folder_exists(home)) folder = if_writable(home, ".cache/foothold");
    if (folder) return folder;
    /* Anyone could have put a link there, so this one is not followed. */
    char *shared = path_absolute(temporary ? temporary : "/tmp");
    folder = string_format("%s/foothold-%u", shared, geteuid());
    free(shared);
    return folder;
}

char *cache_entry_folder(const char *kind, uint64_t key) {
    char *cache = cache_folder(), *folder = string_format("%s/%s-%016" PRIx64, cache, kind, key);
    free(cache);
    return folder;
}

bool cache_blame(struct error *error) {
    char *cache = cache_folder();
    error_set(error, "%s\nFoothold's cache is %s. Set XDG_CACHE_HOME to keep it somewhere else.",
              error->message, cache);
    free(cache);
    return false;
}

/* We run the code that is in the cache, so nobody else may be able to put any there. */
static bool make_private(const char *cache, struct error *error) {
    char *parent = path_folder(cache);
    bool ok = folder_make(parent, error);
    free(parent);
    if (!ok) return false;
    struct stat info;
    if ((mkdir(cache, 0700) != 0 && errno != EEXIST) || lstat(cache, &info) != 0)
        return FAIL(error, "%s: cannot make this folder: %s", cache, strerror(errno));
    return (S_ISDIR(info.st_mode) && info.st_uid == geteuid()) ||
           FAIL(error, "%s: is not a folder of this user's", cache);
}

/* Any other failure is a file system without locks, which is no reason not to run. */
static bool try_lock(int descriptor) {
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static void wait_for_lock(int descriptor, const char *for_what) {
    if (try_lock(descriptor)) return;
    fprintf(stderr, "foothold: waiting for another run of this game, %s\n", for_what);
    while (flock(descriptor, LOCK_EX) != 0 && errno == EINTR) continue;
}

typedef struct last_use {
    const char *file;
    time_t when;
} last_use;

static int latest_first(const void *a, const void *b) {
    time_t first = ((const last_use *)a)->when, second = ((const last_use *)b)->when;
    return (first < second) - (first > second);
}

static void remove_if_unused(const char *use_file) {
    char *folder = path_folder(use_file);
    int turn = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    int use = open(use_file, O_RDWR | O_CLOEXEC);
    struct error ignored;
    if (turn >= 0 && use >= 0 && try_lock(turn) && try_lock(use)) tree_remove(folder, &ignored);
    if (use >= 0) close(use);
    if (turn >= 0) close(turn);
    free(folder);
}

static void prune(const char *cache) {
    text pattern = {0};
    text_add_glob_literal(&pattern, cache);
    text_printf(&pattern, "/*/" USE_FILE);
    glob_t found = {0};
    glob(pattern.items, 0, NULL, &found);
    LIST(last_use) uses = {0};
    struct stat info;
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (stat(found.gl_pathv[i], &info) == 0)
            LIST_PUSH(&uses, (last_use){found.gl_pathv[i], info.st_mtime});
    if (uses.count) qsort(uses.items, uses.count, sizeof *uses.items, latest_first);
    for (size_t i = 0; i < uses.count; i++)
        if (i >= MOST_ENTRIES || time(NULL) - uses.items[i].when > MOST_IDLE_SECONDS)
            remove_if_unused(uses.items[i].file);
    LIST_FREE(&uses);
    globfree(&found);
    LIST_FREE(&pattern);
}

static bool take_turn(const char *folder, cache_entry *out, struct error *error) {
    for (;;) {
        if (!folder_make(folder, error)) return false;
        out->turn = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (out->turn < 0) return FAIL(error, "%s: %s", folder, strerror(errno));
        wait_for_lock(out->turn, "which is preparing it");
        out->use = openat(out->turn, USE_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        if (out->use >= 0) return true;
        int cause = errno;
        close(out->turn);
        /* ENOENT: it was pruned while we waited. */
        if (cause != ENOENT) return FAIL(error, "%s: cannot write: %s", folder, strerror(cause));
    }
}

void cache_release(void) {
    if (in_use >= 0) close(in_use);
    in_use = -1;
}

bool cache_begin_turn(const char *folder, cache_entry *out, struct error *error) {
    cache_release();
    char *cache = path_folder(folder);
    bool ok = (make_private(cache, error) && take_turn(folder, out, error)) || cache_blame(error);
    if (ok) {
        futimens(out->use, NULL);
        prune(cache);
    }
    free(cache);
    return ok;
}

void cache_wait_until_unused(const cache_entry *entry) {
    wait_for_lock(entry->use, "which began before its files changed");
}

void cache_end_turn(cache_entry *entry) {
    flock(entry->use, LOCK_SH);
    in_use = entry->use;
    /* Closing is not enough if a helper has left a server running. */
    flock(entry->turn, LOCK_UN);
    close(entry->turn);
}
