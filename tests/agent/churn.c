/* Does things to the files of the current folder at random, from a seed, and prints all that it
 * sees. The kernel and the agent's layer must make it print the same. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"

enum { STEPS = 400, OPEN_FILES = 3 };

static rng random_source;

static const char *any_path(void) {
    static const char *const paths[] = {"a",    "b",      "new",    "d",     "e",
                                        "d/a",  "d/new",  "e/a",    "d/sub", "d/sub/a",
                                        "link", "link/a", "d/../b", "e/sub"};
    return paths[rng_below(&random_source, sizeof paths / sizeof *paths)];
}

static long list(const char *path) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        printf("%s ", entries[i]->d_name);
        free(entries[i]);
    }
    if (count >= 0) free((void *)entries);
    return count;
}

static long describe(const char *path, int flags) {
    struct stat found;
    if (fstatat(AT_FDCWD, path, &found, flags) != 0) return -1;
    printf("type %o ", found.st_mode & S_IFMT);
    return S_ISDIR(found.st_mode) ? 0 : found.st_size;
}

static long reopen(int *file, const char *path) {
    static const int ways[] = {O_RDONLY,
                               O_RDWR,
                               O_RDWR | O_CREAT,
                               O_WRONLY | O_CREAT | O_TRUNC,
                               O_WRONLY | O_CREAT | O_APPEND,
                               O_RDWR | O_CREAT | O_EXCL};
    close(*file);
    *file = open(path, ways[rng_below(&random_source, sizeof ways / sizeof *ways)], 0644);
    struct stat found;
    if (*file < 0 || fstat(*file, &found) != 0 || !S_ISDIR(found.st_mode))
        return *file < 0 ? -1 : 0;
    close(*file); /* a place in a folder is the file system's own affair */
    *file = -1;
    return 1;
}

static long act(unsigned action, int *file, const char *path, const char *other, unsigned amount) {
    char bytes[16] = {0};
    long got;
    switch (action) {
    case 0:
    case 1:
        return reopen(file, path);
    case 2:
        return write(*file, "0123456789abcdef", amount);
    case 3:
        got = read(*file, bytes, amount);
        for (long i = 0; i < got; i++) printf("%02x", bytes[i]);
        return got;
    case 4:
        return lseek(*file, (long)amount - 4, (int)(amount % 3));
    case 5:
        return ftruncate(*file, amount);
    case 6:
        return rename(path, other);
    case 7:
        return unlink(path);
    case 8:
        return amount % 2 ? mkdir(path, 0755) : rmdir(path);
    case 9:
        return amount % 2 ? symlink(amount % 3 ? "d" : "a", path) : link(path, other);
    case 10:
        return list(amount % 4 ? path : ".");
    default:
        return describe(path, amount % 2 ? AT_SYMLINK_NOFOLLOW : 0);
    }
}

int main(int count, char **arguments) {
    if (count != 2) return 1;
    random_source.state = strtoull(arguments[1], NULL, 10);
    int files[OPEN_FILES] = {-1, -1, -1};
    for (int step = 0; step < STEPS; step++) {
        unsigned action = rng_below(&random_source, 12),
                 slot = rng_below(&random_source, OPEN_FILES);
        const char *path = any_path(), *other = any_path();
        printf("action %u on %u, %s, %s: ", action, slot, path, other);
        long result = act(action, &files[slot], path, other, rng_below(&random_source, 16));
        /* Where a rename is wrong in two ways, which is reported is not specified. */
        printf("%ld %s\n", result, result < 0 && action != 6 ? strerror(errno) : "");
    }
    return 0;
}
