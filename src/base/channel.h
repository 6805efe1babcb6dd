/* Whole messages between two of our processes, over a pair of sockets. */
#pragma once

#include "base/text.h"

/* Sends the message and releases it. False if the other side has gone. */
bool channel_send(int channel, text *message);

/* Waits for a message, and replaces `message` with it. False if the other side has gone. */
bool channel_receive(int channel, text *message);

/* The other side sees the end, even if a child of ours still has a copy of the descriptor. */
void channel_close(int channel);
