#include "base/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_BYTES = 256 << 20 };

static bool transfer(int channel, void *bytes, size_t size, bool sending) {
    for (char *next = bytes; size > 0;) {
        ssize_t moved =
            sending ? send(channel, next, size, MSG_NOSIGNAL) : recv(channel, next, size, 0);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) return false;
        next += moved;
        size -= (size_t)moved;
    }
    return true;
}

bool channel_send(int channel, text *message) {
    uint64_t size = message->count;
    /* In one piece, so that the other side wakes once. */
    LIST_RESERVE(message, size + sizeof size);
    memmove(message->items + sizeof size, message->items, size);
    memcpy(message->items, &size, sizeof size);
    bool ok = transfer(channel, message->items, size + sizeof size, true);
    LIST_FREE(message);
    return ok;
}

bool channel_receive(int channel, text *message) {
    /* A wait in recv is also woken, for nothing, when the other side takes what we last sent. */
    poll(&(struct pollfd){.fd = channel, .events = POLLIN}, 1, -1);
    uint64_t size = 0;
    if (!transfer(channel, &size, sizeof size, false) || size > MOST_BYTES) return false;
    LIST_RESERVE(message, size + 1);
    message->count = size;
    message->items[size] = '\0';
    return transfer(channel, message->items, size, false);
}

void channel_close(int channel) {
    shutdown(channel, SHUT_RDWR);
    close(channel);
}
