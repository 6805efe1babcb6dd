#include "target/remote/mailbox.h"

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"

/* How long a core is kept before the system chooses again, so that two pairs do not stay on one
 * core while another is idle. Each move costs the contents of a cache. */
static const double keeping_seconds = 0.05;

static const struct timespec lifeline_interval = {.tv_nsec = 100L * 1000 * 1000};

/* A system that refuses only makes the messages slower. */
static void keep_to(mailbox_end *end, uint32_t core) {
    if (core == end->core || core > CPU_SETSIZE) return;
    if (!end->core && sched_getaffinity(0, sizeof end->allowed, &end->allowed) != 0) return;
    cpu_set_t only;
    CPU_ZERO(&only);
    if (core) CPU_SET(core - 1, &only);
    sched_setaffinity(0, sizeof only, core ? &only : &end->allowed);
    end->core = core;
}

/* On one core, the side that is woken often takes over before the other has gone to sleep. */
static void pass_turn(const mailbox_end *end) {
    mailbox_side other = end->side == MAILBOX_WORKER ? MAILBOX_GAME : MAILBOX_WORKER;
    end->shared->turn = other;
    if (end->shared->waits[other])
        syscall(SYS_futex, &end->shared->turn, FUTEX_WAKE, 1, NULL, NULL, 0);
}

static bool await_turn(const mailbox_end *end) {
    for (uint32_t turn; (turn = end->shared->turn) != end->side;) {
        end->shared->waits[end->side] = true;
        long woken = syscall(SYS_futex, &end->shared->turn, FUTEX_WAIT, turn, &lifeline_interval);
        end->shared->waits[end->side] = false;
        if (woken != 0 && errno != EAGAIN &&
            poll(&(struct pollfd){.fd = end->lifeline, .events = POLLIN}, 1, 0) > 0)
            return end->shared->turn == end->side;
    }
    return true;
}

bool mailbox_send(mailbox_end *end, const text *message) {
    int old_errno = errno;
    mailbox *shared = end->shared;
    bool ok = true;
    size_t left = message->count;
    do {
        size_t size = left < sizeof shared->bytes ? left : sizeof shared->bytes;
        if (size) memcpy(shared->bytes, message->items + message->count - left, size);
        left -= size;
        shared->size = (uint32_t)size;
        shared->continues = left > 0;
        pass_turn(end);
    } while (left && (ok = await_turn(end)));
    errno = old_errno;
    return ok;
}

static bool take_parts(const mailbox_end *end, text *message) {
    const mailbox *shared = end->shared;
    message->count = 0;
    while (await_turn(end)) {
        size_t size = shared->size;
        if (size > sizeof shared->bytes) return false; /* a crashing game may write anywhere */
        text_add(message, shared->bytes, size);
        if (!shared->continues) return true;
        pass_turn(end);
    }
    return false;
}

bool mailbox_receive(mailbox_end *end, text *message) {
    int old_errno = errno;
    if (end->keeps_core && clock_seconds() - end->kept_since > keeping_seconds) keep_to(end, 0);
    bool ok = take_parts(end, message);
    if (end->side == MAILBOX_WORKER) {
        keep_to(end, end->shared->core);
    } else if (end->keeps_core && !end->core) {
        keep_to(end, (uint32_t)(sched_getcpu() + 1));
        end->shared->core = end->core;
        end->kept_since = clock_seconds();
    }
    errno = old_errno;
    return ok;
}
