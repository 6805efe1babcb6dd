/* poll and select, in virtual time. A game with a declared state has the real ones. */
#include <poll.h>
#include <sys/select.h>
#include <sys/syscall.h>

#include "agent/files/descriptors.h"
#include "agent/inner.h"

static long poll_until(struct pollfd *list, size_t count, int64_t deadline) {
    for (;;) {
        long ready = 0;
        for (struct pollfd *each = list; each < list + count; each++) {
            int wanted = each->events | POLLHUP | POLLNVAL;
            each->revents = (short)(each->fd < 0 ? 0 : descriptors_readiness(each->fd) & wanted);
            ready += each->revents != 0;
        }
        if (ready || !descriptors_wait(deadline)) return ready;
    }
}

/* Counts the descriptors of `set` that have one of `events`. If `final`, drops the others. */
static long count_ready(fd_set *set, int count, int events, bool final) {
    long ready = 0;
    for (int descriptor = 0; set && descriptor < count && descriptor < FD_SETSIZE; descriptor++) {
        if (!FD_ISSET(descriptor, set)) continue;
        if (descriptors_readiness(descriptor) & events) {
            ready++;
        } else if (final) {
            FD_CLR(descriptor, set);
        }
    }
    return ready;
}

static long select_until(const call_argument *a, int64_t deadline) {
    for (bool final = false;;) {
        long ready = count_ready(a[1].pointer, (int)a[0].number, POLLIN | POLLHUP, final) +
                     count_ready(a[2].pointer, (int)a[0].number, POLLOUT, final) +
                     count_ready(a[3].pointer, (int)a[0].number, 0, final);
        if (final) return ready;
        final = ready || !descriptors_wait(deadline);
    }
}

bool readiness_answer(const system_call *call, long *result) {
    const call_argument *a = call->argument;
    if (!agent.holds_all) return false;
    switch (call->number) {
    case SYS_poll: {
        long ms = (int)a[2].number;
        struct timespec span = {ms / 1000, ms % 1000 * 1000000};
        *result = poll_until(a[0].pointer, a[1].size, clocks_after(ms < 0 ? NULL : &span));
        return true;
    }
    case SYS_ppoll:
        *result = poll_until(a[0].pointer, a[1].size, clocks_after(a[2].pointer));
        return true;
    case SYS_select: {
        const struct timeval *rough = a[4].pointer;
        *result = select_until(
            a,
            clocks_after(rough ? &(struct timespec){rough->tv_sec, rough->tv_usec * 1000} : NULL));
        return true;
    }
    case SYS_pselect6:
        *result = select_until(a, clocks_after(a[4].pointer));
        return true;
    default:
        return false;
    }
}
