#include "run/scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/path.h"
#include "base/tree.h"
#include "run/process.h"

/* A game that is being killed may still add a file or two. */
enum { MOST_SWEEPS = 20, BETWEEN_SWEEPS_US = 50000 };

/* It outlives its parent, and whatever is sent to the parent's group. */
static _Noreturn void sweep(const scratch_folder *self) {
    setsid();
    prctl(PR_SET_PDEATHSIG, 0);
    signal(SIGTERM, SIG_IGN);
    text nothing = {0};
    channel_send(self->channel, &nothing);
    channel_receive(self->channel, &nothing);
    flock(open(self->path, O_RDONLY | O_CLOEXEC), LOCK_EX);
    struct error ignored;
    for (int tries = 0; tries < MOST_SWEEPS && !tree_remove(self->path, &ignored); tries++)
        usleep(BETWEEN_SWEEPS_US);
    _exit(0);
}

scratch_folder scratch_folder_make(void) {
    const char *chosen = getenv("TMPDIR");
    char *above = path_absolute(chosen && *chosen ? chosen : "/tmp");
    scratch_folder self = {.path = path_join(above, "foothold-run-XXXXXX")};
    if (!mkdtemp(self.path)) process_give_up(string_format("make a folder in %s", above));
    free(above);
    int unused_pipe;
    self.sweeper = process_fork_with_channel(&unused_pipe, &self.channel);
    close(unused_pipe);
    if (self.sweeper == 0) sweep(&self);
    text ready = {0};
    channel_receive(self.channel, &ready);
    LIST_FREE(&ready);
    return self;
}

void scratch_folder_remove(scratch_folder *self) {
    if (!self->path) return;
    channel_close(self->channel);
    process_reap(self->sweeper);
    free(self->path);
    *self = (scratch_folder){0};
}
