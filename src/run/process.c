#include "run/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/fork.h"
#include "run/machine.h"

void process_give_up(const char *action) {
    const char *advice = errno == EAGAIN   ? "; lower --jobs, or allow more processes (ulimit -u)"
                         : errno == EMFILE ? "; allow more open files (ulimit -n)"
                                           : "";
    fprintf(stderr, "foothold: cannot %s: %s%s\n", action, strerror(errno), advice);
    _exit(EXIT_GAVE_UP);
}

pid_t process_fork(int *pipe_end) {
    signal(SIGCHLD, SIG_DFL); /* if our own parent ignored it, no child would leave a status */
    fflush(stdout); /* and not all streams: a game's have descriptors that are not the system's */
    pid_t child = fork_with_pipe(pipe_end);
    if (child < 0) process_give_up("start a worker");
    if (child) {
        fcntl(*pipe_end, F_SETFL, O_NONBLOCK);
        return child;
    }
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
    return 0;
}

pid_t process_fork_with_channel(int *pipe_end, int *channel) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        process_give_up("make a pair of sockets");
    pid_t child = process_fork(pipe_end);
    close(ends[child != 0]);
    *channel = process_shelter(ends[child == 0]);
    return child;
}

void process_prepare_for_game(int output, bool by_line) {
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (nothing >= 0) dup2(nothing, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    /* On the heap, where no snapshot of the C library's globals takes back what was printed. */
    FILE *own = fdopen(STDOUT_FILENO, "w");
    if (own) stdout = own;
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, by_line ? _IOLBF : _IOFBF, sizeof buffer);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

bool process_read(int descriptor, text *out) {
    char block[65536];
    ssize_t got = read(descriptor, block, sizeof block);
    if (got > 0) text_add(out, block, (size_t)got);
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

bool process_has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

int process_reap(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return status;
}

int process_stop(pid_t child) {
    kill(child, SIGKILL);
    return process_reap(child);
}

char *process_describe(int status) {
    if (!WIFSIGNALED(status)) return string_format("exited with status %d", WEXITSTATUS(status));
    const char *name = sigabbrev_np(WTERMSIG(status));
    return string_format("was killed by SIG%s (%s)", name ? name : "RT",
                         strsignal(WTERMSIG(status)));
}

size_t process_memory(pid_t child) {
    char *path = string_format("/proc/%d/statm", (int)child);
    text figures = {0};
    struct error ignored;
    const char *second =
        file_read(path, 4096, &figures, &ignored) ? strchr(figures.items, ' ') : NULL;
    size_t pages = second ? strtoul(second, NULL, 10) : 0;
    LIST_FREE(&figures);
    free(path);
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

bool process_has_threads(void) {
    struct stat tasks; /* a folder has two links, and one for each folder in it */
    return stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink > 3;
}

int process_shelter(int descriptor) {
    enum { LEAST_SHELTERED = 200 };
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, LEAST_SHELTERED);
    if (moved < 0) return descriptor;
    close(descriptor);
    return moved;
}

void *process_share(size_t bytes) {
    void *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) memory_exhausted();
    return shared;
}

void *process_share_file(size_t bytes, int *file) {
    *file = memfd_create("foothold", MFD_CLOEXEC);
    if (*file < 0 || ftruncate(*file, (off_t)bytes) != 0) process_give_up("make shared memory");
    void *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, *file, 0);
    if (shared == MAP_FAILED) memory_exhausted();
    return shared;
}

unsigned process_cores(void) {
    return machine_cores("");
}
