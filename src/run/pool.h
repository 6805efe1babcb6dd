/* Runs numbered tasks on several cores, each in a process of its own. A task does not run game code
 * itself: it starts workers for that. */
#pragma once

#include "base/text.h"

typedef struct pool_plan {
    size_t count;
    unsigned jobs;
    void *context;

    /* In the task's process: does the work, and appends its answer. */
    void (*run)(void *context, size_t task, text *answer);

    /* In our process, as tasks end, in any order. `failure` says how a task's process died, and is
     * NULL if it answered. */
    void (*finished)(void *context, size_t task, const text *answer, const char *failure);

    /* Optional: in our process, several times a second, with the oldest task that is running. */
    void (*waiting)(void *context, size_t task);
} pool_plan;

/* Returns 0 when every task has finished. On SIGINT, SIGTERM or SIGHUP it kills the tasks and their
 * workers, and returns that signal once they are gone. A task that can get no process or no memory
 * ends the program, with a message and EXIT_GAVE_UP. */
int pool_run(const pool_plan *plan);

/* For any process under a task: takes a core that the pool has no task for, if there is one. */
bool pool_borrow_core(void);
void pool_return_core(void);
