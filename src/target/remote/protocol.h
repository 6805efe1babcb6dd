/* How a worker talks to a game in another process, over a channel (base/channel.h).
 *
 * A message is a `request`, and for some a payload. Each but REMOTE_RELEASE is answered. Snapshots
 * stay with the game, and are known by number. */
#pragma once

#include <stdint.h>

/* The comments give the arguments, and after the arrow the answer. */
typedef enum remote_call {
    REMOTE_BEGIN,       /* drops every snapshot and probe, and resets -> game_traits */
    REMOTE_DESCRIBE,    /* -> game_info */
    REMOTE_STEP,        /* held -> view */
    REMOTE_OBSERVE,     /* -> view */
    REMOTE_FRAME,       /* event count; the time and the events follow -> view */
    REMOTE_DRAW,        /* whether there is a canvas, whole_level -> count, shapes, view */
    REMOTE_IDENTITY,    /* -> uint64_t */
    REMOTE_COUNTS_TIME, /* -> uint64_t */
    REMOTE_SAVE,        /* -> its number, its bytes */
    REMOTE_RESTORE,     /* number, depth */
    REMOTE_RELEASE,     /* number */
    REMOTE_CHANGES,     /* -> state_change, to the end */
    REMOTE_READ_WORD,   /* word -> uint64_t */
    REMOTE_WRITE_WORD,  /* word, value */
    REMOTE_VARIABLE_AT, /* word, byte -> state_variable */
    REMOTE_SET_PROBES,  /* unrestored, fill_stack */
    REMOTE_HEAP         /* -> heap_use */
} remote_call;

typedef struct remote_request {
    uint64_t call, first, second;
} remote_request;
