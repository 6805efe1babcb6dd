#include "agent/files/layer.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "agent/inner.h"
#include "agent/stop.h"
#include "snapshot/pages.h"

enum {
    MOST_LINKS = 40,
    MOST_FILE_BYTES = 256 << 20,
    LEAST_KEPT_DESCRIPTOR = 300, /* out of the way of a game that closes the low ones */
    NANO = 1000 * 1000 * 1000
};

#define HOME "/foothold-home"

typedef struct entry {
    struct entry *next;
    char *path;
    node *node; /* NULL: deleted */
} entry;

typedef struct mapping {
    struct mapping *next;
    const void *address;
    node *node;
} mapping;

static struct layer {
    entry *first;
    mapping *mappings;
    uint64_t nodes_numbered;
} * layer;

char *system_string(const char *string) {
    size_t size = strlen(string) + 1;
    return memcpy(system_allocate(size), string, size);
}

node *node_new(mode_t mode, const char *backing) {
    node *made = system_allocate(sizeof *made);
    made->mode = mode;
    made->backing = backing ? system_string(backing) : NULL;
    return made;
}

void node_release(node *old) {
    if (!old || --old->users) return;
    system_free(old->backing);
    system_free(old->bytes);
    system_free(old);
}

long real_descriptor(const char *path) {
    static char open_path[PATH_MAX];
    static int kept = -1;
    if (kept >= 0 && strcmp(path, open_path) == 0) return kept;
    int opened = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (opened < 0) return -errno;
    if (kept >= 0) close(kept);
    kept = fcntl(opened, F_DUPFD_CLOEXEC, LEAST_KEPT_DESCRIPTOR);
    if (kept < 0) kept = dup(opened);
    close(opened);
    snprintf(open_path, sizeof open_path, "%s", path);
    return kept;
}

long node_read(const node *file, void *buffer, size_t size, size_t offset) {
    if (!file->backing) {
        size_t left = offset < file->size ? file->size - offset : 0;
        if (size > left) size = left;
        if (size) memcpy(buffer, file->bytes + offset, size);
        return (long)size;
    }
    long descriptor = real_descriptor(file->backing);
    if (descriptor < 0) return descriptor;
    pages_touch(buffer, size);
    long got = pread((int)descriptor, buffer, size, (off_t)offset);
    return got < 0 ? -errno : got;
}

static bool is_mapped(const node *file) {
    const mapping *each = layer->mappings;
    while (each && each->node != file) each = each->next;
    return each != NULL;
}

/* Moves the content to a new block, of at least `room` bytes. */
static long move_content(node *file, size_t room, size_t alignment) {
    if (room > MOST_FILE_BYTES)
        agent_refuse("writes a file of more than 256 MB", "turn off its logging");
    if (is_mapped(file))
        agent_refuse("enlarges a file that it has mapped (mmap with MAP_SHARED)", "unmap it first");
    char *bytes = system_allocate_aligned(room, alignment);
    long copied = node_read(file, bytes, room, 0);
    if (copied < 0) return copied;
    system_free(file->bytes);
    system_free(file->backing);
    file->backing = NULL;
    file->bytes = bytes;
    file->size = (size_t)copied;
    file->capacity = arena_block_size(bytes);
    memset(bytes + room, 0, file->capacity - room);
    return 0;
}

long node_resize(node *file, size_t size) {
    if (file->backing || size > file->capacity) {
        long result = move_content(file, size, 0);
        if (result < 0) return result;
    } else if (size < file->size) {
        memset(file->bytes + size, 0, file->size - size);
    }
    file->size = size;
    if (S_ISREG(file->mode)) file->modified = clocks_now();
    return 0;
}

long node_map(node *file, size_t size, size_t offset) {
    size_t page = (size_t)getpagesize(), end = offset + size < offset ? SIZE_MAX : offset + size;
    if (file->backing || end > file->capacity || (uintptr_t)file->bytes % page) {
        struct stat now;
        long result = node_stat(file, &now);
        if (result == 0)
            result =
                move_content(file, end > (size_t)now.st_size ? end : (size_t)now.st_size, page);
        if (result < 0) return result;
    }
    mapping *added = system_allocate(sizeof *added);
    *added = (mapping){layer->mappings, file->bytes + offset, file};
    layer->mappings = added;
    file->users++;
    return (long)added->address;
}

void node_unmap(const void *address) {
    mapping **link = &layer->mappings;
    while (*link && (*link)->address != address) link = &(*link)->next;
    mapping *ended = *link;
    if (!ended) return;
    *link = ended->next;
    node_release(ended->node);
    system_free(ended);
}

long node_write(node *file, const void *buffer, size_t size, size_t offset) {
    struct stat before;
    long result = node_stat(file, &before);
    size_t had = (size_t)before.st_size, end = offset + size < offset ? SIZE_MAX : offset + size;
    if (result < 0 || !size || (result = node_resize(file, end > had ? end : had)) < 0)
        return result;
    memcpy(file->bytes + offset, buffer, size);
    return (long)size;
}

long node_stat(const node *file, struct stat *out) {
    int64_t modified = clocks_origin(CLOCK_REALTIME) + file->modified;
    struct timespec time = {modified / NANO, modified % NANO};
    struct stat found = {.st_ino = file->number,
                         .st_nlink = 1,
                         .st_uid = getuid(),
                         .st_gid = getgid(),
                         .st_size = (off_t)file->size,
                         .st_blksize = BUFSIZ,
                         .st_blocks = (blkcnt_t)(file->size + 511) / 512,
                         .st_mtim = time,
                         .st_ctim = time};
    long result = file->backing && lstat(file->backing, &found) != 0 ? -errno : 0;
    found.st_mode = file->mode;
    found.st_atim = found.st_mtim; /* which would differ from one run to the next */
    *out = found;
    return result;
}

/* What follows `folder` in `path`: "" or "/more". NULL if it does not lie there. */
static const char *within(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    bool inside = strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
    return inside ? path + length : NULL;
}

static entry *entry_at(const char *path) {
    entry *each = layer->first;
    while (each && strcmp(each->path, path) != 0) each = each->next;
    return each;
}

void layer_put(const char *path, node *content) {
    if (content) content->users++;
    if (content && !content->number) content->number = ++layer->nodes_numbered;
    entry *changed = entry_at(path);
    if (changed) {
        node_release(changed->node);
    } else {
        changed = system_allocate(sizeof *changed);
        *changed = (entry){layer->first, system_string(path), NULL};
        layer->first = changed;
    }
    changed->node = content;
}

void layer_move_children(const char *from, const char *to) {
    for (entry **link = &layer->first, *each; (each = *link);) {
        char *old_path = each->path;
        const char *rest = within(from, old_path);
        if (!rest || !*rest) {
            link = &each->next;
            continue;
        }
        if (to) {
            each->path = system_allocate(strlen(to) + strlen(rest) + 1);
            sprintf(each->path, "%s%s", to, rest);
            link = &each->next;
        } else {
            *link = each->next;
            node_release(each->node);
            system_free(each);
        }
        system_free(old_path);
    }
}

void layer_open(void) {
    static const char *const folders[] = {"", "/.cache", "/.config", "/.local", "/.local/share"};
    static const char *const variables[] = {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                            "XDG_STATE_HOME"};
    layer = system_allocate(sizeof *layer);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        char path[64];
        snprintf(path, sizeof path, HOME "%s", folders[i]);
        layer_put(path, node_new(S_IFDIR | 0755, NULL));
    }
    /* Adding a variable copies the whole list, and so into the game's heap. */
    agent_inside = true;
    unsetenv("HOME");
    setenv("HOME", HOME, true);
    for (size_t i = 0; i < COUNT_OF(variables); i++) unsetenv(variables[i]);
    agent_inside = false;
}

/* Fills in the rest from `path`. The nearest entry at or above it decides where it really is. */
static long look_at(location *at) {
    const entry *nearest = NULL;
    for (const entry *each = layer->first; each; each = each->next)
        if (within(each->path, at->path) && (!nearest || within(nearest->path, each->path)))
            nearest = each;
    const char *rest = nearest ? within(nearest->path, at->path) : at->path;
    const char *base = !nearest ? "" : nearest->node ? nearest->node->backing : NULL;
    *at->real = '\0';
    if (base && snprintf(at->real, PATH_MAX, "%s%s", base, rest) >= PATH_MAX) return -ENAMETOOLONG;
    at->node = nearest && !*rest ? nearest->node : NULL;
    at->mode = at->node ? at->node->mode : 0;
    if (at->node || !*at->real) return 0;
    struct stat found;
    if (lstat(at->real, &found) != 0) return errno == ENOENT ? 0 : -errno;
    at->mode = found.st_mode;
    return 0;
}

static void go_up(char *path) {
    char *slash = strrchr(path, '/');
    slash[slash == path] = '\0';
}

/* Puts the link's target in front of `rest`, in `walk`, and steps back to where that begins. */
static long enter_link(location *link, char *walk, const char *rest) {
    static char target[2 * PATH_MAX];
    long length = *link->real ? readlink(link->real, target, PATH_MAX)
                              : node_read(link->node, target, PATH_MAX, 0);
    if (length <= 0) return -ENOENT;
    if (snprintf(target + length, PATH_MAX, "%s", rest) + length >= PATH_MAX) return -ENAMETOOLONG;
    memcpy(walk, target, strlen(target) + 1);
    go_up(link->path);
    if (*walk == '/') link->path[1] = '\0';
    return look_at(link);
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Sorted, since a disk's own order differs between machines. Free each name, and the list. */
static int read_folder(const char *real, struct dirent ***out) {
    *out = NULL;
    return *real ? scandir(real, out, NULL, by_name) : 0;
}

/* For a path that leads to nothing: takes a real file whose name differs only in letter case. */
static long look_in_any_case(location *at) {
    if (!*at->real) return 0;
    char *name = strrchr(at->path, '/') + 1;
    struct dirent **real;
    go_up(at->real);
    int count = read_folder(at->real, &real);
    for (int i = count - 1; i >= 0; i--) {
        if (strcasecmp(real[i]->d_name, name) == 0) memcpy(name, real[i]->d_name, strlen(name));
        free(real[i]);
    }
    free(real);
    return look_at(at);
}

long layer_find(const char *folder, const char *path, bool follow, location *out) {
    static char walk[PATH_MAX]; /* not on the game's stack, which may be small */
    if (!*path) return -ENOENT;
    if (snprintf(walk, sizeof walk, "%s", path) >= PATH_MAX) return -ENAMETOOLONG;
    for (char *at = walk; agent.options.windows_paths && (at = strchr(at, '\\'));) *at = '/';
    snprintf(out->path, PATH_MAX, "%s", *path == '/' ? "/" : folder);
    long result = look_at(out);
    unsigned links = 0;
    for (const char *rest = walk; result == 0 && *(rest += strspn(rest, "/"));) {
        if (!S_ISDIR(out->mode)) {
            result = out->mode ? -ENOTDIR : -ENOENT;
            break;
        }
        int length = (int)strcspn(rest, "/");
        size_t end = strcmp(out->path, "/") == 0 ? 0 : strlen(out->path);
        if (length == 2 && strncmp(rest, "..", 2) == 0) {
            go_up(out->path);
        } else if (length != 1 || *rest != '.') {
            if (end + (size_t)length + 2 > PATH_MAX) return -ENAMETOOLONG;
            sprintf(out->path + end, "/%.*s", length, rest);
        }
        rest += length;
        result = look_at(out);
        if (result == 0 && !out->mode && agent.options.windows_paths)
            result = look_in_any_case(out);
        if (result == 0 && S_ISLNK(out->mode) && (follow || *rest)) {
            status_note_file(out->real);
            result = ++links > MOST_LINKS ? -ELOOP : enter_link(out, walk, rest);
            rest = walk;
        }
    }
    if (!S_ISDIR(out->mode)) status_note_file(out->real);
    return result;
}

static void add_record(node *listing, const char *name, unsigned char type) {
    struct dirent64 record = {.d_ino = listing->size + 1, .d_type = type};
    snprintf(record.d_name, sizeof record.d_name, "%s", name);
    record.d_reclen =
        (unsigned short)((offsetof(struct dirent64, d_name) + strlen(record.d_name) + 8) / 8 * 8);
    record.d_off = (off64_t)(listing->size + record.d_reclen);
    node_write(listing, &record, record.d_reclen, listing->size);
}

/* The name of what lies directly in `folder` at `path`, or NULL. */
static const char *child_name(const char *folder, const char *path) {
    const char *rest = within(folder, path);
    return rest && *rest && !strchr(rest + 1, '/') ? rest + 1 : NULL;
}

static bool is_changed(const char *folder, const char *name) {
    for (const entry *each = layer->first; each; each = each->next) {
        const char *child = child_name(folder, each->path);
        if (child && strcmp(child, name) == 0) return true;
    }
    return false;
}

long layer_list(const location *folder, node *out) {
    long count = 0;
    node_resize(out, 0);
    add_record(out, ".", DT_DIR);
    add_record(out, "..", DT_DIR);
    status_note_file(folder->real);
    struct dirent **real;
    for (int i = 0, all = read_folder(folder->real, &real); i < all; i++) {
        const char *name = real[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !is_changed(folder->path, name)) {
            add_record(out, name, real[i]->d_type);
            count++;
        }
        free(real[i]);
    }
    free(real);
    for (const entry *each = layer->first; each; each = each->next) {
        const char *name = child_name(folder->path, each->path);
        if (!name || !each->node) continue;
        add_record(out, name, (unsigned char)IFTODT(each->node->mode));
        count++;
    }
    return count;
}
