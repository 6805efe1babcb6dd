#include "base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"

static FTS *tree_open(const char *path) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) memory_exhausted();
    return walk;
}

bool tree_remove(const char *path, struct error *error) {
    FTS *walk = tree_open(path);
    bool ok = true;
    for (const FTSENT *entry; ok && (entry = fts_read(walk));)
        if (entry->fts_info != FTS_D && remove(entry->fts_path) != 0 && errno != ENOENT)
            ok = FAIL(error, "%s: cannot remove: %s", entry->fts_path, strerror(errno));
    fts_close(walk);
    return ok;
}

static bool copy_file(const FTSENT *from, const char *to) {
    enum { MOST_BYTES = 1 << 30 };
    int in = open(from->fts_path, O_RDONLY | O_CLOEXEC);
    if (in < 0) return false;
    int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                   (from->fts_statp->st_mode & ACCESSPERMS) | S_IWUSR);
    ssize_t sent = -1;
    while (out >= 0 && (sent = sendfile(out, in, NULL, MOST_BYTES)) > 0) continue;
    int cause = errno;
    close(in);
    if (out >= 0 && close(out) != 0) return false;
    errno = cause;
    return sent == 0;
}

bool tree_copy(const char *from, const char *to, struct error *error) {
    struct stat own;
    if (!folder_make(to, error) || stat(to, &own) != 0) return false;
    FTS *walk = fts_open((char *[]){(char *)from, NULL}, FTS_LOGICAL, NULL);
    if (!walk) memory_exhausted();
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (entry->fts_level == FTS_ROOTLEVEL) continue;
        const char *name = entry->fts_path + strlen(from);
        char *path = path_join(to, name + (*name == '/'));
        if (entry->fts_info == FTS_F) {
            ok = copy_file(entry, path) ||
                 FAIL(error, "cannot copy %s to %s: %s", entry->fts_path, path, strerror(errno));
        } else if (entry->fts_info == FTS_D) {
            bool is_copy =
                entry->fts_statp->st_dev == own.st_dev && entry->fts_statp->st_ino == own.st_ino;
            if (is_copy || strcmp(entry->fts_name, ".git") == 0) {
                fts_set(walk, entry, FTS_SKIP);
            } else {
                ok = folder_make(path, error);
            }
        }
        free(path);
    }
    fts_close(walk);
    return ok;
}

void tree_visit(const char *folder,
                void (*visit)(const char *path, const struct stat *info, void *context),
                void *context) {
    FTS *walk = tree_open(folder);
    for (const FTSENT *entry; (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F) visit(entry->fts_path, entry->fts_statp, context);
    fts_close(walk);
}
