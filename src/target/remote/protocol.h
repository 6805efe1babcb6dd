/* How a worker talks to a game in another process, through a mailbox (mailbox.h).
 *
 * A message is any restores and releases, which have no answer, then one other `request`, and for
 * some a payload. Snapshots stay with the game, and are known by number. */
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
    REMOTE_LIST,        /* -> fh_target and its name, to the end */
    REMOTE_SHOW,        /* the seconds and the title follow -> window_control, to the end */
    REMOTE_IDENTITY,    /* -> uint64_t */
    REMOTE_COUNTS_TIME, /* -> uint64_t */
    REMOTE_SAVE,        /* -> its number, its bytes, the shared bytes */
    REMOTE_RESTORE,     /* number, depth */
    REMOTE_RELEASE,     /* number */
    REMOTE_SHARED,      /* -> the shared bytes */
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
