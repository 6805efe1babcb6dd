/* The tree of files as the game sees it: the real one, under a list of the paths that it has
 * changed.
 *
 * Results are the kernel's: an error is its negative number. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* A file, folder, link or pipe. */
typedef struct node {
    mode_t mode;
    uint32_t users; /* paths and open files */
    uint64_t number;
    char *backing; /* the real path that still has its content, or NULL */
    char *bytes;
    size_t size, capacity;
    int64_t modified; /* as agent/inner.h counts time */
} node;

/* Where a path leads. */
typedef struct location {
    char path[PATH_MAX]; /* absolute, with no links in it */
    char real[PATH_MAX]; /* where it is on disk; empty if nowhere */
    node *node;          /* if it is in the layer */
    mode_t mode;         /* 0: there is nothing there, but there could be */
} location;

void layer_open(void);

/* Follows `path` from `folder`, and a link at its end too if `follow`. */
long layer_find(const char *folder, const char *path, bool follow, location *out);

/* Puts `content` at a path, in place of what was there. NULL deletes that. */
void layer_put(const char *path, node *content);

/* Moves all that the layer has under a folder. With `to` NULL, drops it. */
void layer_move_children(const char *from, const char *to);

/* Replaces `out` with the folder's records, as getdents64 gives them. Returns how many there are
 * besides "." and "..". */
long layer_list(const location *folder, node *out);

/* A node with no users yet, and no content but that of `backing`, which may be NULL. */
node *node_new(mode_t mode, const char *backing);
void node_release(node *old);

/* Gives it content of its own, of this size. New bytes are zeros. */
long node_resize(node *file, size_t size);

/* A shared mapping is the content itself. Returns its address. */
long node_map(node *file, size_t size, size_t offset);
void node_unmap(const void *address);

long node_read(const node *file, void *buffer, size_t size, size_t offset);
long node_write(node *file, const void *buffer, size_t size, size_t offset);
long node_stat(const node *file, struct stat *out);

/* A real descriptor for reading `path`, valid until the next call. */
long real_descriptor(const char *path);

/* A copy in snapshots' memory, for system_free. */
char *system_string(const char *string);
