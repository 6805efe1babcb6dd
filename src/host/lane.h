/* A second process for a worker's job: a fork of the worker, which answers its requests.
 *
 * The lane works while the worker does if the pool has a core to spare, and otherwise while the
 * worker waits for it. Nothing but the time taken shows which it was. What the game does in the
 * lane (crash, hang, exit) ends the worker when it waits for the answer, and is reported as the
 * worker's own, with the inputs that led there. What it prints to stdout there is dropped. */
#ifndef HOST_LANE_H
#define HOST_LANE_H

#include <sys/types.h>

#include "base/text.h"
#include "host/trail.h"

/* Runs in the lane, on its copy of all that existed at lane_open. */
typedef void lane_server(void *context, const text *request, text *answer);

/* For a job, which may have one lane open. False if the game has threads, which a fork loses. */
bool lane_open(lane_server *serve, void *context);

/* Takes `*request`, and leaves it empty. Each lane_ask needs one lane_await. */
void lane_ask(text *request);

/* Replaces `*answer`, and adds the ticks that the lane spent on it to host_ticks. */
void lane_await(text *answer);

void lane_close(void);

/* The rest is for host/worker.c. A worker shares this with its parent, which watches it. */
typedef struct lane_post {
    volatile pid_t process;
    volatile bool awaited;  /* the worker is waiting, so the lane's trail is the one that counts */
    volatile bool has_core; /* one of the pool's */
    bool ended;             /* by itself, with this wait status: */
    int status;
} lane_post;

/* In a new worker. The trails are both of `trail_bytes`. */
void lane_prepare(lane_post *shared, trail *workers, trail *lanes, size_t trail_bytes);

#endif
