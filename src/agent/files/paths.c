/* The system calls that take a path. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "agent/files/descriptors.h"
#include "agent/files/files.h"
#include "agent/inner.h"
#include "agent/stop.h"

enum { FIRST_UMASK = 022, PERMISSIONS = 07777 };

/* A path, and the descriptor of the folder that it leads from. */
typedef struct path_at {
    long folder;
    const char *path;
} path_at;

/* In every snapshot. */
static char *working_folder;
static mode_t *mask;

/* Not on the game's stack, which may be small. */
static location here, there;

void files_open(void) {
    layer_open();
    descriptors_open();
    mask = system_allocate(sizeof *mask);
    *mask = FIRST_UMASK;
    working_folder = system_allocate(PATH_MAX);
    if (!getcwd(working_folder, PATH_MAX)) working_folder[0] = '/';
}

static long find(path_at at, bool follow, location *out) {
    if (!at.path) return -EFAULT;
    if ((int)at.folder == AT_FDCWD || *at.path == '/')
        return layer_find(working_folder, at.path, follow, out);
    const open_file *folder = descriptors_find(at.folder);
    if (!folder) return -EBADF;
    return folder->path ? layer_find(folder->path, at.path, follow, out) : -ENOTDIR;
}

static long find_existing(path_at at, bool follow, location *out) {
    long result = find(at, follow, out);
    return result == 0 && !out->mode ? -ENOENT : result;
}

static long find_vacant(path_at at, location *out) {
    long result = find(at, false, out);
    return result == 0 && out->mode ? -EEXIST : result;
}

/* The node of something that exists. For a real file, it is not yet in the layer. */
static node *node_of(const location *found) {
    node *known = found->node ? found->node : descriptors_node_for(found->real);
    return known ? known : node_new(found->mode, found->real);
}

static node *bring_into_layer(const location *found) {
    node *content = node_of(found);
    layer_put(found->path, content);
    return content;
}

static long open_device(const location *device, int flags) {
    const char *path = device->real;
    bool is_entropy = !strcmp(path, "/dev/urandom") || !strcmp(path, "/dev/random");
    if (is_entropy || !strcmp(path, "/dev/null") || !strcmp(path, "/dev/zero"))
        return descriptors_add(is_entropy && agent.holds_all ? OPEN_ENTROPY : OPEN_DEVICE, flags,
                               node_of(device), NULL);
    if (!agent.holds_all && !S_ISBLK(device->mode)) {
        int descriptor = open(path, flags & ~O_CREAT);
        return descriptor < 0 ? -errno : descriptor;
    }
    /* Libraries probe for devices as they start, and go on without them. */
    if (agent.phase != PHASE_PLAYING) return -EACCES;
    snprintf(there.path, PATH_MAX, "opens the device %.200s", path);
    agent_refuse(there.path, "leave that out of the build that is checked");
}

static long open_path(path_at at, int flags, mode_t mode) {
    static const char *const streams[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty"};
    for (int i = 0; at.path && i < (int)COUNT_OF(streams); i++)
        if (strcmp(at.path, streams[i]) == 0)
            return descriptors_add_stream(i < 3 ? i : STDERR_FILENO);

    bool exclusive = flags & O_CREAT && flags & O_EXCL, writes = (flags & O_ACCMODE) != O_RDONLY;
    long result = find(at, !exclusive && !(flags & O_NOFOLLOW), &here);
    if (result < 0) return result;
    mode = S_IFREG | (mode & PERMISSIONS & ~*mask);
    if (!here.mode) {
        if (!(flags & O_CREAT)) return -ENOENT;
        node *created = node_new(mode, NULL);
        layer_put(here.path, created);
        node_resize(created, 0);
        return descriptors_add(OPEN_FILE, flags, created, NULL);
    }
    if (exclusive) return -EEXIST;
    if (S_ISDIR(here.mode)) {
        if ((flags & O_TMPFILE) == O_TMPFILE)
            return descriptors_add(OPEN_FILE, flags, node_new(mode, NULL), NULL);
        return writes ? -EISDIR : descriptors_add(OPEN_FOLDER, flags, node_of(&here), here.path);
    }
    if (flags & O_DIRECTORY) return -ENOTDIR;
    if (S_ISLNK(here.mode) && !(flags & O_PATH)) return -ELOOP;
    if (!S_ISREG(here.mode) && !(flags & O_PATH)) return open_device(&here, flags);
    if (*here.real && !writes && !(flags & O_PATH) && (result = real_descriptor(here.real)) < 0)
        return result;
    node *content = writes ? bring_into_layer(&here) : node_of(&here);
    if (writes && flags & O_TRUNC) node_resize(content, 0);
    return descriptors_add(OPEN_FILE, flags, content, NULL);
}

static long stat_path(path_at at, int flags, struct stat *out) {
    if (flags & AT_EMPTY_PATH && (!at.path || !*at.path)) {
        if ((int)at.folder == AT_FDCWD) at.path = ".";
        long result;
        system_call fstat = {.number = SYS_fstat, .argument = {{at.folder}, {.pointer = out}}};
        if ((int)at.folder != AT_FDCWD && descriptors_answer(&fstat, &result)) return result;
    }
    long result = find_existing(at, !(flags & AT_SYMLINK_NOFOLLOW), &here);
    if (result < 0) return result;
    return node_stat(here.node ? here.node : &(node){.mode = here.mode, .backing = here.real}, out);
}

static long extended_stat(path_at at, int flags, struct statx *out) {
    struct stat found = {0};
    long result = stat_path(at, flags, &found);
    if (result < 0) return result;
    struct statx_timestamp time = {.tv_sec = found.st_mtim.tv_sec,
                                   .tv_nsec = (uint32_t)found.st_mtim.tv_nsec};
    *out = (struct statx){.stx_mask = STATX_BASIC_STATS,
                          .stx_blksize = (uint32_t)found.st_blksize,
                          .stx_nlink = (uint32_t)found.st_nlink,
                          .stx_uid = found.st_uid,
                          .stx_gid = found.st_gid,
                          .stx_mode = (uint16_t)found.st_mode,
                          .stx_ino = found.st_ino,
                          .stx_size = (uint64_t)found.st_size,
                          .stx_blocks = (uint64_t)found.st_blocks,
                          .stx_atime = time,
                          .stx_ctime = time,
                          .stx_mtime = time,
                          .stx_dev_major = major(found.st_dev),
                          .stx_dev_minor = minor(found.st_dev)};
    return 0;
}

/* Anything may be written, since the layer takes it. */
static long check_access(path_at at, int wanted) {
    long result = find_existing(at, true, &here);
    if (result < 0 || !*here.real) return result;
    return access(here.real, wanted & ~W_OK) == 0 ? 0 : -errno;
}

static long read_link(path_at at, char *buffer, size_t size) {
    long result = find_existing(at, false, &here);
    if (result < 0 || !S_ISLNK(here.mode)) return result < 0 ? result : -EINVAL;
    if (!*here.real) return node_read(here.node, buffer, size, 0);
    long length = readlink(here.real, there.path, size < PATH_MAX ? size : PATH_MAX);
    if (length > 0) memcpy(buffer, there.path, (size_t)length);
    return length < 0 ? -errno : length;
}

/* A folder, or with a `target` a symbolic link. */
static long make(path_at at, mode_t mode, const char *target) {
    long result = find_vacant(at, &here);
    if (result < 0) return result;
    node *created = node_new(mode, NULL);
    if (target) node_write(created, target, strlen(target), 0);
    layer_put(here.path, created);
    return 0;
}

static long make_folder(path_at at, call_argument mode) {
    return make(at, S_IFDIR | ((mode_t)mode.number & PERMISSIONS & ~*mask), NULL);
}

static long make_hard_link(path_at from, path_at to) {
    long result = find_existing(from, false, &here);
    if (result < 0 || (result = find_vacant(to, &there)) < 0) return result;
    if (S_ISDIR(here.mode)) return -EPERM;
    layer_put(there.path, bring_into_layer(&here));
    return 0;
}

/* Whether what is at `found` may be deleted or replaced, by a call that is for a folder or not. */
static long make_way(const location *found, bool as_folder) {
    if (S_ISDIR(found->mode) != as_folder) return as_folder ? -ENOTDIR : -EISDIR;
    if (!as_folder) return 0;
    node *listing = node_new(0, NULL);
    listing->users++;
    long count = layer_list(found, listing);
    node_release(listing);
    if (count) return -ENOTEMPTY;
    layer_move_children(found->path, NULL);
    return 0;
}

static long delete_path(path_at at, bool as_folder) {
    long result = find_existing(at, false, &here);
    if (result < 0 || (result = make_way(&here, as_folder)) < 0) return result;
    layer_put(here.path, NULL);
    return 0;
}

static long rename_path(path_at from, path_at to, unsigned flags) {
    if (flags & ~RENAME_NOREPLACE) return -EINVAL;
    long result = find_existing(from, false, &here);
    if (result < 0 || (result = flags ? find_vacant(to, &there) : find(to, false, &there)) < 0)
        return result;
    size_t length = strlen(here.path);
    if (strcmp(here.path, there.path) == 0 || (here.node && here.node == there.node)) return 0;
    if (strncmp(here.path, there.path, length) == 0 && there.path[length] == '/') return -EINVAL;
    if (there.mode && (result = make_way(&there, S_ISDIR(here.mode))) < 0) return result;
    layer_put(there.path, node_of(&here));
    layer_move_children(here.path, there.path);
    layer_put(here.path, NULL);
    return 0;
}

static long truncate_path(path_at at, long size) {
    long result = find_existing(at, true, &here);
    if (result < 0) return result;
    if (!S_ISREG(here.mode) || size < 0) return S_ISDIR(here.mode) ? -EISDIR : -EINVAL;
    return node_resize(bring_into_layer(&here), (size_t)size);
}

static long change_mode(path_at at, call_argument mode) {
    long result = find_existing(at, true, &here);
    if (result == 0)
        bring_into_layer(&here)->mode = (here.mode & S_IFMT) | ((mode_t)mode.number & PERMISSIONS);
    return result;
}

static long change_folder(path_at at) {
    long result = find_existing(at, true, &here);
    if (result < 0 || !S_ISDIR(here.mode)) return result < 0 ? result : -ENOTDIR;
    memset(working_folder, 0, PATH_MAX);
    memcpy(working_folder, here.path, strlen(here.path));
    /* The loader follows relative paths by itself. */
    return *here.real && chdir(here.real) != 0 ? -errno : 0;
}

static long name_folder(char *buffer, size_t room) {
    size_t size = strlen(working_folder) + 1;
    if (size > room) return -ERANGE;
    memcpy(buffer, working_folder, size);
    return (long)size;
}

/* A disk with room, whose figures are the same on every run. */
static long describe_disk(path_at at, struct statfs *out) {
    enum { BLOCKS = 1 << 24 };
    long result = find_existing(at, true, &here);
    struct statfs disk = {0};
    if (result < 0 || statfs(*here.real ? here.real : "/", &disk) != 0)
        return result < 0 ? result : -errno;
    disk.f_blocks = disk.f_bfree = disk.f_bavail = disk.f_files = disk.f_ffree = BLOCKS;
    *out = disk;
    return 0;
}

/* Sets `*answered` to false for any other call. */
static long answer(const system_call *call, bool *answered) {
    const call_argument *a = call->argument;
    path_at first = {AT_FDCWD, a[0].pointer}, second = {AT_FDCWD, a[1].pointer};
    path_at first_at = {a[0].number, a[1].pointer}, second_at = {a[2].number, a[3].pointer};
    switch (call->number) {
    case SYS_open:
        return open_path(first, (int)a[1].number, (mode_t)a[2].number);
    case SYS_openat:
        return open_path(first_at, (int)a[2].number, (mode_t)a[3].number);
    case SYS_creat:
        return open_path(first, O_CREAT | O_WRONLY | O_TRUNC, (mode_t)a[1].number);
    case SYS_stat:
        return stat_path(first, 0, a[1].pointer);
    case SYS_lstat:
        return stat_path(first, AT_SYMLINK_NOFOLLOW, a[1].pointer);
    case SYS_newfstatat:
        return stat_path(first_at, (int)a[3].number, a[2].pointer);
    case SYS_statx:
        return extended_stat(first_at, (int)a[2].number, a[4].pointer);
    case SYS_statfs:
        return describe_disk(first, a[1].pointer);
    case SYS_access:
        return check_access(first, (int)a[1].number);
    case SYS_faccessat:
    case SYS_faccessat2:
        return check_access(first_at, (int)a[2].number);
    case SYS_readlink:
        return read_link(first, a[1].pointer, a[2].size);
    case SYS_readlinkat:
        return read_link(first_at, a[2].pointer, a[3].size);
    case SYS_mkdir:
        return make_folder(first, a[1]);
    case SYS_mkdirat:
        return make_folder(first_at, a[2]);
    case SYS_symlink:
        return make(second, S_IFLNK | 0777, a[0].pointer);
    case SYS_symlinkat:
        return make((path_at){a[1].number, a[2].pointer}, S_IFLNK | 0777, a[0].pointer);
    case SYS_link:
        return make_hard_link(first, second);
    case SYS_linkat:
        return make_hard_link(first_at, second_at);
    case SYS_unlink:
    case SYS_rmdir:
        return delete_path(first, call->number == SYS_rmdir);
    case SYS_unlinkat:
        return delete_path(first_at, a[2].number & AT_REMOVEDIR);
    case SYS_rename:
        return rename_path(first, second, 0);
    case SYS_renameat:
        return rename_path(first_at, second_at, 0);
    case SYS_renameat2:
        return rename_path(first_at, second_at, (unsigned)a[4].number);
    case SYS_truncate:
        return truncate_path(first, a[1].number);
    case SYS_chmod:
        return change_mode(first, a[1]);
    case SYS_fchmodat:
        return change_mode(first_at, a[2]);
    case SYS_chdir:
        return change_folder(first);
    case SYS_fchdir:
        return change_folder((path_at){a[0].number, "."});
    case SYS_getcwd:
        return name_folder(a[0].pointer, a[1].size);
    case SYS_umask: {
        mode_t before = *mask;
        *mask = (mode_t)a[0].number & PERMISSIONS;
        return before;
    }
    case SYS_sync:
        return 0;

    /* Owners and times are not kept. */
    case SYS_chown:
    case SYS_lchown:
    case SYS_utime:
    case SYS_utimes:
        return find_existing(first, false, &here);
    case SYS_fchownat:
    case SYS_futimesat:
    case SYS_utimensat:
        return first_at.path ? find_existing(first_at, false, &here) : 0;
    default:
        *answered = false;
        return 0;
    }
}

bool files_answer(const system_call *call, long *result) {
    bool answered = true;
    agent_lock();
    *result = answer(call, &answered);
    /* A real thread would be using the layer while it is being restored. */
    if (answered && agent.has_real_threads && agent.phase == PHASE_PLAYING && gettid() != getpid())
        stop_for_hold_all();
    answered = answered || descriptors_answer(call, result) || readiness_answer(call, result);
    agent_unlock();
    return answered;
}
