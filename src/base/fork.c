#include "base/fork.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

pid_t fork_with_pipe(int *pipe_end) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return -1;
    pid_t parent = getpid(), child = fork();
    *pipe_end = ends[child == 0];
    close(ends[child != 0]);
    if (child < 0) close(*pipe_end);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) _exit(1); /* it ended before the request was made */
    }
    return child;
}
