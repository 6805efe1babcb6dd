/* The one place that forks. */
#pragma once

#include <sys/types.h>

/* As fork(), with a pipe from the child to the parent: each gets its own end in `*pipe_end`. The
 * child is killed when the parent ends. On failure it returns -1, with errno set. */
pid_t fork_with_pipe(int *pipe_end);
