/* Messages between a worker and its game's process, through memory that they share.
 *
 * The two take turns, and one of them always waits. Waking a process on another core can take as
 * long as a small game's tick, and a switch on the same core takes a tenth of that. So the game's
 * process may stay on one core for a while, and the worker then follows it there.
 *
 * No call here changes errno, which in an engine is part of the game's state. */
#pragma once

#include <sched.h>
#include <stdatomic.h>

#include "agent/stop.h"
#include "base/text.h"

/* Ready when zeroed. */
typedef struct mailbox {
    _Atomic uint32_t turn; /* a mailbox_side, and the futex that the other one waits on */
    _Atomic bool waits[2]; /* by side: it may be asleep, and so need waking */
    uint32_t core;         /* the one that the game's process keeps to, from 1; or 0 */
    uint32_t size;
    bool continues; /* the message is longer than `bytes` */
    char bytes[128 * 1024];
} mailbox;

/* All that a game's process shares with the checker. */
typedef struct instance_memory {
    game_status status;
    mailbox mailbox;
} instance_memory;

typedef enum mailbox_side { MAILBOX_WORKER, MAILBOX_GAME } mailbox_side;

/* One process's end. The worker sends first, and each message gets one answer. */
typedef struct mailbox_end {
    mailbox *shared;
    mailbox_side side;
    int lifeline;    /* a socket that hangs up when the other side has gone */
    bool keeps_core; /* for the game's side, if it has no threads that want cores of their own */

    /* These start as zeros. */
    uint32_t core;     /* as in the mailbox, for this process */
    cpu_set_t allowed; /* the cores that it had before */
    double kept_since;
} mailbox_end;

/* Both are false if the other side has gone. */
bool mailbox_send(mailbox_end *end, const text *message);
bool mailbox_receive(mailbox_end *end, text *message); /* replaces `message` */
