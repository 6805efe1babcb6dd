#include "host/lane.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "host/pool.h"
#include "host/process.h"

enum { LOOK_MS = 50 };

static struct {
    lane_post *post;
    trail *own, *other;
    size_t trail_bytes;
    pid_t process; /* 0 in the lane itself */
    int socket;
    text request; /* while it waits for a core */
} lane;

void lane_prepare(lane_post *shared, trail *workers, trail *lanes, size_t trail_bytes) {
    lane.post = shared;
    lane.own = workers;
    lane.other = lanes;
    lane.trail_bytes = trail_bytes;
}

/* The other process has gone. The worker leaves word of how, and ends too. */
static _Noreturn void follow_to_the_end(void) {
    if (lane.process) {
        lane.post->awaited = true;
        lane.post->status = process_reap(lane.process);
        lane.post->ended = true;
    }
    _exit(1);
}

/* The socket alone cannot show the lane's end: a process that the game started may hold it open. */
static void transfer(void *bytes, size_t size, bool sending) {
    for (char *next = bytes; size;) {
        if (poll(&(struct pollfd){lane.socket, sending ? POLLOUT : POLLIN, 0}, 1,
                 lane.process ? LOOK_MS : -1) <= 0) {
            if (lane.process && process_has_ended(lane.process)) follow_to_the_end();
            continue;
        }
        ssize_t moved = sending ? send(lane.socket, next, size, MSG_NOSIGNAL | MSG_DONTWAIT)
                                : recv(lane.socket, next, size, MSG_DONTWAIT);
        if (moved < 0 && (errno == EINTR || errno == EAGAIN)) continue;
        if (moved <= 0) follow_to_the_end();
        next += moved;
        size -= (size_t)moved;
    }
}

static void send_text(text *bytes) {
    transfer(&bytes->count, sizeof bytes->count, true);
    transfer(bytes->items, bytes->count, true);
    LIST_FREE(bytes);
}

static void receive_text(text *bytes) {
    size_t size;
    transfer(&size, sizeof size, false);
    LIST_RESERVE(bytes, size + 1);
    transfer(bytes->items, size, false);
    bytes->items[bytes->count = size] = '\0';
}

/* The lane's trail takes the address of the worker's, where the host expects it. */
static _Noreturn void serve_requests(lane_server *serve, void *context) {
    if (mremap(lane.other, lane.trail_bytes, lane.trail_bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
               lane.own) == MAP_FAILED)
        memory_exhausted();
    madvise(lane.own, lane.trail_bytes, MADV_DONTFORK);
    process_part_files();
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nothing >= 0) dup2(nothing, STDOUT_FILENO);
    for (text request = {0}, answer = {0};;) {
        receive_text(&request);
        serve(context, &request, &answer);
        send_text(&answer);
    }
}

bool lane_open(lane_server *serve, void *context) {
    if (process_has_threads()) return false;
    int ends[2], unused;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        process_give_up("make a pair of sockets");
    memcpy(lane.other, lane.own, sizeof(trail) + lane.own->used * sizeof(trail_node));
    lane.other->ticks = 0;
    lane.process = process_fork(&unused);
    close(unused);
    close(ends[lane.process != 0]);
    lane.socket = process_shelter(ends[lane.process == 0]);
    if (!lane.process) serve_requests(serve, context);
    lane.post->process = lane.process;
    return true;
}

void lane_ask(text *request) {
    lane.request = *request;
    *request = (text){0};
    lane.post->has_core = pool_borrow_core();
    if (lane.post->has_core) send_text(&lane.request);
}

void lane_await(text *answer) {
    lane.post->awaited = true;
    if (!lane.post->has_core) send_text(&lane.request);
    receive_text(answer);
    lane.post->awaited = false;
    if (lane.post->has_core) pool_return_core();
    lane.post->has_core = false;
    lane.own->ticks += lane.other->ticks;
    lane.other->ticks = 0;
}

void lane_close(void) {
    lane.post->process = 0;
    kill(lane.process, SIGKILL);
    process_reap(lane.process);
    close(lane.socket);
}
