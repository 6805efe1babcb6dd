/* A temporary folder that is removed however this process ends, even by SIGKILL. The removal
 * waits for any process that holds a flock on the folder. */
#pragma once

#include <sys/types.h>

/* Empty when zeroed. */
typedef struct scratch_folder {
    char *path;
    pid_t sweeper; /* the process that removes it, once `channel` is closed */
    int channel;
} scratch_folder;

/* A system that has no folder to give ends the program with a message. */
scratch_folder scratch_folder_make(void);

/* Returns once it is gone. An empty one is allowed. */
void scratch_folder_remove(scratch_folder *self);
