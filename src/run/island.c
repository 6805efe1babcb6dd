#include "run/island.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/channel.h"
#include "run/pool.h"
#include "run/process.h"

enum { POLL_MS = 50 /* between looks at whether the island is still alive */ };

static struct {
    island_post *post;
    input_tree *own, *other;
    pid_t process; /* 0 in the island itself */
    int socket;
    text request; /* while it waits for a core */
} island;

void island_prepare(island_post *shared, input_tree *workers, input_tree *islands) {
    island.post = shared;
    island.own = workers;
    island.other = islands;
}

/* The other process has gone. The worker records its wait status for the parent, and ends too. */
static _Noreturn void exit_with_peer(void) {
    if (island.process) {
        island.post->awaited = true;
        island.post->status = process_reap(island.process);
        island.post->ended = true;
    }
    _exit(1);
}

static void send_text(text *bytes) {
    if (!channel_send(island.socket, bytes)) exit_with_peer();
}

/* The socket alone cannot show the island's end: a process that the game started may hold it open.
 */
static void receive_text(text *bytes) {
    while (island.process && poll(&(struct pollfd){island.socket, POLLIN, 0}, 1, POLL_MS) <= 0)
        if (process_has_ended(island.process)) exit_with_peer();
    if (!channel_receive(island.socket, bytes)) exit_with_peer();
}

/* The island's input tree takes the address of the worker's, where the target expects it. */
static _Noreturn void serve_requests(island_server *serve, void *context) {
    input_tree_replace(island.own, island.other);
    input_tree_keep_from_children(island.own);
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nothing >= 0) dup2(nothing, STDOUT_FILENO);
    for (text request = {0}, answer = {0};;) {
        receive_text(&request);
        serve(context, &request, &answer);
        send_text(&answer);
    }
}

bool island_open(island_server *serve, void *context) {
    if (process_has_threads()) return false;
    input_tree_copy(island.other, island.own);
    island.other->head->ticks = 0;
    int unused;
    island.process = process_fork_with_channel(&unused, &island.socket);
    close(unused);
    if (!island.process) serve_requests(serve, context);
    island.post->process = island.process;
    return true;
}

void island_ask(text *request) {
    island.request = *request;
    *request = (text){0};
    island.post->has_core = pool_borrow_core();
    if (island.post->has_core) send_text(&island.request);
}

void island_await(text *answer) {
    island.post->awaited = true;
    if (!island.post->has_core) send_text(&island.request);
    receive_text(answer);
    island.post->awaited = false;
    if (island.post->has_core) pool_return_core();
    island.post->has_core = false;
    island.own->head->ticks += island.other->head->ticks;
    island.other->head->ticks = 0;
}

void island_close(void) {
    island.post->process = 0;
    process_stop(island.process);
    close(island.socket);
}
