/* A second process for a worker's job: a fork of the worker, which answers its requests.
 *
 * The island works while the worker does if the pool has a core to spare, and otherwise while the
 * worker waits for it. Nothing but the time taken shows which it was. What the game does in the
 * island (crash, hang, exit) ends the worker when it waits for the answer, and is reported as the
 * worker's own, with the inputs that led there. What it prints to stdout there is dropped. */
#pragma once

#include <sys/types.h>

#include "base/text.h"
#include "target/input_tree.h"

/* Runs in the island, on its copy of all that existed at island_open. */
typedef void island_server(void *context, const text *request, text *answer);

/* For a job, which may have one island open. The target must be `in_worker`. False if the game
 * has threads, which a fork loses. */
bool island_open(island_server *serve, void *context);

/* Takes `*request`, and leaves it empty. Each island_ask needs one island_await. */
void island_ask(text *request);

/* Replaces `*answer`, and adds the ticks that the island spent on it to target_ticks. */
void island_await(text *answer);

void island_close(void);

/* The rest is for run/worker.c. A worker shares this with its parent, which watches it. */
typedef struct island_post {
    volatile pid_t process;
    volatile bool awaited;  /* the worker is waiting, so the island's input tree is what counts */
    volatile bool has_core; /* one of the pool's */
    bool ended;             /* by itself, with this wait status: */
    int status;
} island_post;

/* In a new worker. */
void island_prepare(island_post *shared, input_tree *workers, input_tree *islands);
