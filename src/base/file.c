#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"

#define TEMPORARY_PREFIX ".foothold-"
#define TEMPORARY_SUFFIX ".tmp"

enum { BLOCK_BYTES = 65536 };

/* Returns a descriptor, or -1. It does not wait for a writer if the path is a pipe. */
static int open_regular(const char *path, struct stat *info, struct error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0 || fstat(descriptor, info) != 0) {
        error_set(error, "%s: %s", path, strerror(errno));
    } else if (S_ISREG(info->st_mode)) {
        return descriptor;
    } else {
        error_set(error, "%s: %s", path,
                  S_ISDIR(info->st_mode) ? "is a folder, not a file" : "is not a regular file");
    }
    if (descriptor >= 0) close(descriptor);
    return -1;
}

bool file_read(const char *path, size_t limit, text *content, struct error *error) {
    struct stat info;
    int descriptor = open_regular(path, &info, error);
    if (descriptor < 0) return false;
    char block[BLOCK_BYTES];
    ssize_t got = 1;
    for (size_t total = 0; got > 0 && total <= limit && (size_t)info.st_size <= limit;
         total += (size_t)got) {
        got = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block));
        if (got >= 0) text_add(content, block, (size_t)got);
    }
    if (got < 0) error_set(error, "%s: %s", path, strerror(errno));
    if (got > 0) error_set(error, "%s: is larger than the limit of %zu bytes", path, limit);
    close(descriptor);
    return got == 0;
}

bool file_hash(const char *path, uint64_t *hash, struct error *error) {
    struct stat info;
    int descriptor = open_regular(path, &info, error);
    if (descriptor < 0) return false;
    XXH3_state_t *state = XXH3_createState();
    if (!state) memory_exhausted();
    XXH3_64bits_reset(state);
    char block[BLOCK_BYTES];
    ssize_t got;
    while ((got = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) > 0)
        XXH3_64bits_update(state, block, (size_t)got);
    if (got < 0) error_set(error, "%s: %s", path, strerror(errno));
    if (got == 0) *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    close(descriptor);
    return got == 0;
}

bool file_write_all(int descriptor, const void *bytes, size_t size) {
    for (const char *next = bytes; size;) {
        ssize_t put = write(descriptor, next, size);
        if (put < 0 && errno == EINTR) continue;
        if (put < 0) return false;
        next += put;
        size -= (size_t)put;
    }
    return true;
}

static bool write_new(const char *path, const void *bytes, size_t size) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor < 0) return false;
    bool written = file_write_all(descriptor, bytes, size);
    return close(descriptor) == 0 && written;
}

bool file_write(const char *path, const void *bytes, size_t size, struct error *error) {
    char *folder = path_folder(path);
    char *temporary =
        string_format("%s/" TEMPORARY_PREFIX "%d" TEMPORARY_SUFFIX, folder, (int)getpid());
    bool ok = folder_make(folder, error);
    if (ok && !(write_new(temporary, bytes, size) && rename(temporary, path) == 0)) {
        ok = FAIL(error, "%s: cannot write: %s", path, strerror(errno));
        unlink(temporary);
    }
    free(temporary);
    free(folder);
    return ok;
}

int file_temporary_writer(const char *name) {
    if (!string_starts_with(name, TEMPORARY_PREFIX)) return 0;
    char *end;
    long writer = strtol(name + strlen(TEMPORARY_PREFIX), &end, 10);
    return writer > 0 && writer <= INT_MAX && strcmp(end, TEMPORARY_SUFFIX) == 0 ? (int)writer : 0;
}

bool file_append(const char *path, const void *bytes, size_t size, struct error *error) {
    bool existed = file_exists(path);
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) return FAIL(error, "%s: cannot write: %s", path, strerror(errno));
    off_t before = lseek(descriptor, 0, SEEK_END);
    bool ok = file_write_all(descriptor, bytes, size);
    int cause = errno;
    if (!ok) {
        bool undone = (existed ? ftruncate(descriptor, before) : unlink(path)) == 0;
        error_set(error, "%s: cannot write%s: %s", path, undone ? "" : " all of it",
                  strerror(cause));
    }
    close(descriptor);
    errno = cause;
    return ok;
}

bool folder_make(const char *path, struct error *error) {
    if (folder_exists(path)) return true;
    char *parent = path_folder(path);
    bool ok = strcmp(parent, path) == 0 || folder_make(parent, error);
    free(parent);
    if (!ok || mkdir(path, 0777) == 0) return ok;
    const char *cause = errno == EEXIST ? "a file is in the way" : strerror(errno);
    return folder_exists(path) || FAIL(error, "%s: cannot make this folder: %s", path, cause);
}

bool file_exists(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && !S_ISDIR(info.st_mode);
}

bool folder_exists(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}
