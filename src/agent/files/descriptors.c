#include "agent/files/descriptors.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "agent/files/files.h"
#include "agent/inner.h"
#include "agent/threads.h"
#include "snapshot/pages.h"

enum {
    FIRST_DESCRIPTOR = 512,
    DESCRIPTORS = 1024,   /* as many as select can name */
    LEAST_CHECKERS = 200, /* the checker keeps its own from here on */
    AT_OWN_OFFSET = -1
};

static struct descriptors {
    uint32_t kept, real_pipe_ends;
    open_file *files[DESCRIPTORS];
} * table;

void descriptors_open(void) {
    table = system_allocate(sizeof *table);
}

bool files_are_kept_open(void) {
    return table->kept > 0;
}

open_file *descriptors_find(long descriptor) {
    return (unsigned)descriptor < DESCRIPTORS ? table->files[(unsigned)descriptor] : NULL;
}

node *descriptors_node_for(const char *real) {
    for (int i = 0; i < DESCRIPTORS; i++) {
        node *content = table->files[i] ? table->files[i]->node : NULL;
        if (content && content->backing && strcmp(content->backing, real) == 0) return content;
    }
    return NULL;
}

static bool can_read(const open_file *file) {
    return (file->flags & O_ACCMODE) != O_WRONLY;
}

static bool can_write(const open_file *file) {
    return (file->flags & O_ACCMODE) != O_RDONLY;
}

static void close_descriptor(unsigned descriptor) {
    open_file *file = table->files[descriptor];
    table->files[descriptor] = NULL;
    if (!file || --file->users) return;
    table->kept -= file->is_kept;
    if (file->kind == OPEN_STREAM && file->offset > STDERR_FILENO) {
        close((int)file->offset);
        table->real_pipe_ends--;
    }
    node_release(file->node);
    node_release(file->listing);
    system_free(file->path);
    system_free(file);
    threads_wake(table, LONG_MAX);
}

/* At `descriptor`, or at the first that is free if that is negative. */
static long install(open_file *file, long descriptor) {
    if (descriptor >= DESCRIPTORS) return -EBADF;
    if (descriptor < 0)
        for (descriptor = FIRST_DESCRIPTOR; table->files[descriptor];)
            if (++descriptor == DESCRIPTORS)
                agent_refuse("has more than 512 files open",
                             "close those that it has finished with");
    file->users++;
    close_descriptor((unsigned)descriptor);
    table->files[descriptor] = file;
    return descriptor;
}

long descriptors_add(open_kind kind, int flags, node *content, const char *path) {
    open_file *file = system_allocate(sizeof *file);
    *file = (open_file){.kind = kind, .flags = flags, .node = content};
    if (kind == OPEN_FOLDER) file->path = system_string(path);
    content->users++;
    file->is_kept = kind == OPEN_FILE && (can_read(file) || agent.phase == PHASE_PLAYING);
    table->kept += file->is_kept;
    return install(file, -1);
}

long descriptors_add_stream(int number) {
    long descriptor = descriptors_add(OPEN_STREAM, O_RDWR, node_new(S_IFIFO | 0600, NULL), NULL);
    descriptors_find(descriptor)->offset = (size_t)number;
    return descriptor;
}

short descriptors_readiness(int descriptor) {
    const open_file *file = descriptors_find(descriptor);
    if (!file) return descriptor <= STDERR_FILENO ? POLLIN | POLLOUT : POLLNVAL;
    if (file->kind == OPEN_COUNTER) return file->offset ? POLLIN | POLLOUT : POLLOUT;
    if (file->kind == OPEN_SILENT) return 0;
    if (file->kind != OPEN_PIPE) return POLLIN | POLLOUT;
    if (can_write(file)) return POLLOUT;
    return (short)((file->node->size ? POLLIN : 0) | (file->node->users == 1 ? POLLHUP : 0));
}

bool descriptors_wait(int64_t deadline) {
    return threads_wait(table, deadline);
}

static long read_queue(int descriptor, char *buffer, size_t size) {
    while (!(descriptors_readiness(descriptor) & ~POLLOUT)) {
        if (table->files[descriptor]->flags & O_NONBLOCK) return -EAGAIN;
        descriptors_wait(NEVER);
    }
    open_file *file = table->files[descriptor];
    if (!file) return -EBADF;
    if (file->kind == OPEN_COUNTER) {
        uint64_t taken = file->flags & O_EXCL ? 1 : file->offset;
        if (size < sizeof taken) return -EINVAL;
        file->offset -= taken;
        memcpy(buffer, &taken, sizeof taken);
        return sizeof taken;
    }
    node *pipe = file->node;
    size_t got = (size_t)node_read(pipe, buffer, size, 0);
    if (got) memmove(pipe->bytes, pipe->bytes + got, pipe->size - got);
    node_resize(pipe, pipe->size - got);
    return (long)got;
}

static long read_from(int descriptor, void *buffer, size_t size, long offset) {
    open_file *file = table->files[descriptor];
    if (!can_read(file)) return -EBADF;
    switch (file->kind) {
    case OPEN_FOLDER:
        return -EISDIR;
    case OPEN_STREAM: {
        pages_touch(buffer, size);
        long got = read((int)file->offset, buffer, size);
        return got < 0 ? -errno : got;
    }
    case OPEN_ENTROPY:
        chance_fill(buffer, size);
        return (long)size;
    case OPEN_SILENT:
    case OPEN_PIPE:
    case OPEN_COUNTER:
        return read_queue(descriptor, buffer, size);
    default: {
        bool moves = offset == AT_OWN_OFFSET;
        long got = node_read(file->node, buffer, size, moves ? file->offset : (size_t)offset);
        if (got > 0 && moves && file->kind == OPEN_FILE) file->offset += (size_t)got;
        return got;
    }
    }
}

static long size_of(const open_file *file) {
    struct stat about;
    long result = node_stat(file->node, &about);
    return result < 0 ? result : about.st_size;
}

static long write_to(int descriptor, void *buffer, size_t size, long offset) {
    open_file *file = table->files[descriptor];
    if (!can_write(file)) return -EBADF;
    switch (file->kind) {
    case OPEN_STREAM: {
        long written = write((int)file->offset, buffer, size);
        return written < 0 ? -errno : written;
    }
    case OPEN_COUNTER: {
        uint64_t added;
        if (size < sizeof added) return -EINVAL;
        memcpy(&added, buffer, sizeof added);
        file->offset += added;
        threads_wake(table, LONG_MAX);
        return sizeof added;
    }
    case OPEN_PIPE:
        if (file->node->users == 1) return -EPIPE;
        threads_wake(table, LONG_MAX);
        return node_write(file->node, buffer, size, file->node->size);
    case OPEN_FILE: {
        bool moves = offset == AT_OWN_OFFSET;
        if (moves) offset = (long)file->offset;
        if (file->flags & O_APPEND) offset = size_of(file);
        long written = offset < 0 ? offset : node_write(file->node, buffer, size, (size_t)offset);
        if (written > 0 && moves) file->offset = (size_t)(offset + written);
        return written;
    }
    default:
        return (long)size;
    }
}

static long transfer_pieces(long (*transfer)(int, void *, size_t, long), const call_argument *a,
                            long offset) {
    const struct iovec *pieces = a[1].pointer;
    long total = 0;
    for (int i = 0; i < (int)a[2].number; i++) {
        long moved = transfer((int)a[0].number, pieces[i].iov_base, pieces[i].iov_len,
                              offset == AT_OWN_OFFSET ? offset : offset + total);
        if (moved < 0) return total ? total : moved;
        total += moved;
        if ((size_t)moved < pieces[i].iov_len) break;
    }
    return total;
}

static long seek(open_file *file, long offset, int from) {
    if (file->kind == OPEN_DEVICE || file->kind == OPEN_ENTROPY) return 0;
    if (file->kind != OPEN_FILE && file->kind != OPEN_FOLDER) return -ESPIPE;
    if (from == SEEK_CUR) offset += (long)file->offset;
    if (from == SEEK_END) offset += size_of(file);
    if (offset < 0 || from < SEEK_SET || from > SEEK_END) return -EINVAL;
    file->offset = (size_t)offset;
    return offset;
}

/* The listing is made once, so that deleting files while reading it skips none. */
static long read_folder(open_file *folder, char *buffer, size_t size) {
    static location found;
    if (folder->kind != OPEN_FOLDER) return -ENOTDIR;
    if (!folder->listing) (folder->listing = node_new(0, NULL))->users++;
    if (!folder->offset) {
        long result = layer_find("/", folder->path, true, &found);
        if (result < 0) return result;
        layer_list(&found, folder->listing);
    }
    size_t taken = 0;
    while (folder->offset + taken < folder->listing->size) {
        const struct dirent64 *next = (void *)(folder->listing->bytes + folder->offset + taken);
        if (taken + next->d_reclen > size) break;
        taken += next->d_reclen;
    }
    folder->offset += (size_t)node_read(folder->listing, buffer, taken, folder->offset);
    return (long)taken;
}

/* Nobody else can see the layer, so every lock is granted. */
static long control(open_file *file, int command, call_argument value) {
    enum { CHANGEABLE = O_APPEND | O_NONBLOCK };
    switch (command) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        return install(file, -1);
    case F_GETFL:
        return file->flags & (O_ACCMODE | CHANGEABLE);
    case F_SETFL:
        file->flags = (file->flags & ~CHANGEABLE) | ((int)value.number & CHANGEABLE);
        return 0;
    case F_GETLK:
    case F_OFD_GETLK:
        ((struct flock *)value.pointer)->l_type = F_UNLCK;
        return 0;
    default:
        return 0;
    }
}

static long answer_for(open_file *file, const system_call *call) {
    const call_argument *a = call->argument;
    int descriptor = (int)a[0].number;
    switch (call->number) {
    case SYS_read:
        return read_from(descriptor, a[1].pointer, a[2].size, AT_OWN_OFFSET);
    case SYS_write:
        return write_to(descriptor, a[1].pointer, a[2].size, AT_OWN_OFFSET);
    case SYS_pread64:
        return a[3].number < 0 ? -EINVAL
                               : read_from(descriptor, a[1].pointer, a[2].size, a[3].number);
    case SYS_pwrite64:
        return a[3].number < 0 ? -EINVAL
                               : write_to(descriptor, a[1].pointer, a[2].size, a[3].number);
    case SYS_readv:
        return transfer_pieces(read_from, a, AT_OWN_OFFSET);
    case SYS_writev:
        return transfer_pieces(write_to, a, AT_OWN_OFFSET);
    case SYS_preadv:
    case SYS_preadv2:
        return transfer_pieces(read_from, a, a[3].number);
    case SYS_pwritev:
    case SYS_pwritev2:
        return transfer_pieces(write_to, a, a[3].number);
    case SYS_lseek:
        return seek(file, a[1].number, (int)a[2].number);
    case SYS_getdents64:
        return read_folder(file, a[1].pointer, (unsigned)a[2].size);
    case SYS_fstat:
        return node_stat(file->node, a[1].pointer);
    case SYS_ftruncate:
        if (file->kind != OPEN_FILE || !can_write(file) || a[1].number < 0) return -EINVAL;
        return node_resize(file->node, a[1].size);
    case SYS_fallocate:
        return -EOPNOTSUPP;
    case SYS_close:
        close_descriptor((unsigned)descriptor);
        return 0;
    case SYS_dup:
        return install(file, -1);
    case SYS_dup2:
    case SYS_dup3:
        return (int)a[1].number < 0 ? -EBADF : install(file, (int)a[1].number);
    case SYS_fcntl:
        return control(file, (int)a[1].number, a[2]);
    case SYS_ioctl:
        if ((unsigned)a[1].number != FIONREAD) return -ENOTTY;
        *(int *)a[2].pointer = (int)(size_of(file) - (long)file->offset);
        return 0;
    case SYS_fstatfs:
        return -ENOSYS;
    default: /* flushes, locks, advice and owners */
        return 0;
    }
}

/* A game with a declared state has real pipes, sockets and devices. Any other has only the three
 * standard streams. */
static long answer_for_real(const system_call *call) {
    const call_argument *a = call->argument;
    unsigned descriptor = (unsigned)a[0].number;
    bool is_dup = call->number == SYS_dup2 || call->number == SYS_dup3;
    if (descriptor >= (agent.holds_all ? STDERR_FILENO + 1 : LEAST_CHECKERS)) return -EBADF;
    if (agent.holds_all && call->number == SYS_close) { /* it stays open for the checker */
        long dead_end = descriptors_add(OPEN_DEVICE, O_RDWR, node_new(S_IFCHR, NULL), NULL);
        install(table->files[dead_end], descriptor);
        close_descriptor((unsigned)dead_end);
        return 0;
    }
    if (agent.holds_all) { /* as one of ours, for this call alone */
        system_call made = *call;
        long own = made.argument[0].number = descriptors_add_stream((int)descriptor);
        long result = answer_for(table->files[own], &made);
        close_descriptor((unsigned)own);
        return result;
    }
    if (is_dup && (unsigned)a[1].number >= LEAST_CHECKERS) return -EBADF;
    if (is_dup) close_descriptor((unsigned)a[1].number);
    if (call->number == SYS_read || call->number == SYS_pread64)
        pages_touch(a[1].pointer, a[2].size);
    if (call->number == SYS_fstat) pages_touch(a[1].pointer, sizeof(struct stat));
    agent_unlock(); /* it may block */
    long result = trap_pass(call);
    agent_lock();
    return result;
}

void files_before_fork(void) {
    for (int first = 0; first < DESCRIPTORS; first++) {
        if (!table->files[first] || table->files[first]->kind != OPEN_PIPE) continue;
        const node *queue = table->files[first]->node;
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0 || write(ends[1], queue->bytes, queue->size) < 0)
            agent_refuse("forks with more pipes than the system has", "close some");
        bool used[2] = {false, false};
        for (int i = first; i < DESCRIPTORS; i++) {
            open_file *end = table->files[i];
            if (!end || end->kind != OPEN_PIPE || end->node != queue) continue;
            end->kind = OPEN_STREAM;
            end->offset = (size_t)ends[can_write(end)];
            used[can_write(end)] = true;
            table->real_pipe_ends++;
        }
        for (int i = 0; i < 2; i++)
            if (!used[i]) close(ends[i]);
    }
}

bool files_lead_to_a_child(void) {
    return table->real_pipe_ends > 0;
}

static long make_pipe(int *ends, int flags) {
    node *pipe = node_new(S_IFIFO | 0600, NULL);
    ends[0] = (int)descriptors_add(OPEN_PIPE, O_RDONLY | flags, pipe, NULL);
    ends[1] = (int)descriptors_add(OPEN_PIPE, O_WRONLY | flags, pipe, NULL);
    return 0;
}

/* O_EXCL stands for EFD_SEMAPHORE, whose own bit is part of the access mode. */
static long make_counter(unsigned count, int flags) {
    int own_flags = O_RDWR | (flags & EFD_NONBLOCK) | (flags & EFD_SEMAPHORE ? O_EXCL : 0);
    long descriptor = descriptors_add(OPEN_COUNTER, own_flags, node_new(0600, NULL), NULL);
    table->files[descriptor]->offset = count;
    return descriptor;
}

bool descriptors_answer(const system_call *call, long *result) {
    const call_argument *a = call->argument;
    open_file *file = descriptors_find(a[0].number);
    switch (call->number) {
    case SYS_pipe:
    case SYS_pipe2:
        if (agent.holds_all)
            *result = make_pipe(a[0].pointer, call->number == SYS_pipe2 ? (int)a[1].number : 0);
        return agent.holds_all;
    case SYS_eventfd2:
        if (agent.holds_all) *result = make_counter((unsigned)a[0].number, (int)a[1].number);
        return agent.holds_all;
    case SYS_memfd_create:
        *result = descriptors_add(OPEN_FILE, O_RDWR, node_new(S_IFREG | 0600, NULL), NULL);
        return true;
    case SYS_close_range:
        for (unsigned i = (unsigned)a[0].number; i <= (unsigned)a[1].number && i < DESCRIPTORS; i++)
            close_descriptor(i);
        *result = 0;
        return true;
    case SYS_write:
    case SYS_writev: /* printing is common, and must not change the state */
        if (!file && agent.holds_all && (unsigned)a[0].number <= STDERR_FILENO) {
            *result = trap_pass(call);
            if (agent.options.printed && call->number == SYS_write && *result > 0 &&
                a[0].number == STDERR_FILENO)
                agent.options.printed(a[1].pointer, (size_t)*result);
            return true;
        }
        break;
    case SYS_read:
    case SYS_pread64:
    case SYS_pwrite64:
    case SYS_readv:
    case SYS_preadv:
    case SYS_preadv2:
    case SYS_pwritev:
    case SYS_pwritev2:
    case SYS_lseek:
    case SYS_getdents64:
    case SYS_fstat:
    case SYS_fstatfs:
    case SYS_ftruncate:
    case SYS_fallocate:
    case SYS_close:
    case SYS_dup:
    case SYS_dup2:
    case SYS_dup3:
    case SYS_fcntl:
    case SYS_ioctl:
    case SYS_flock:
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_syncfs:
    case SYS_fadvise64:
    case SYS_readahead:
    case SYS_fchmod:
    case SYS_fchown:
        break;
    default:
        return false;
    }
    *result = file ? answer_for(file, call) : answer_for_real(call);
    return true;
}
