/* A game in a process of its own, which can be kept from one worker to the next.
 *
 * A game that owns its process always runs so. One that can run in the worker does so only when its
 * starts are slow and a reset will do. */
#pragma once

#include <sys/types.h>

#include "target/kind.h"

/* Empty when zeroed. */
typedef struct instance {
    pid_t process; /* 0: there is none */
    int lifeline;  /* for target/remote/remote.h, as is the mailbox */
    int output;    /* what the game prints */
    game_status *status;
    struct mailbox *mailbox;
    uint64_t identity; /* of its options */
} instance;

/* Equal for options that start the same game in the same way. */
uint64_t instance_identity(const target_options *options);

/* A cold start. It returns at once, while the game loads. */
void instance_start(const target_options *options, instance *out);

/* The one that runs the game, for watching. Behind a wrapper script, it may be a grandchild. */
pid_t instance_game_process(const instance *self);

/* Kills the process if it still runs, and returns its wait status. The rest stays readable. */
int instance_stop(instance *self);

/* Stops it and releases everything. An empty one is allowed. */
void instance_close(instance *self);
