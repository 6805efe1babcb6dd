/* Runs numbered tasks on several cores, each in a process of its own. A task does not run game code
 * itself: it starts workers for that.
 *
 * Tasks wait in one queue. Under a time limit they share the time round robin: a task that has had
 * its turn while others wait is paused, with SIGSTOP, and goes to the back. So it loses no work,
 * and has whatever time the others leave. */
#pragma once

#include "base/text.h"
#include "run/progress.h"

typedef struct pool_plan {
    size_t count;
    unsigned jobs;
    double deadline; /* by clock_seconds, or 0 */
    void *context;

    /* In the task's process: does the work, and answers with pool_send. */
    void (*run)(void *context, size_t task);

    /* The rest run in our process. This one gets each message as it comes. */
    void (*received)(void *context, size_t task, const text *message);

    /* As tasks end, in any order. `failure` says how a task's process died, or is NULL. Returns
     * whether the task has more to do: it then runs again, after those that are waiting. */
    bool (*finished)(void *context, size_t task, const char *failure);

    /* Several times a second, with the tasks that are running, oldest first. */
    void (*waiting)(void *context, const size_t *tasks, const task_progress *const *each,
                    size_t count);

    /* For tasks that are worth nothing until they end, and may be too many for the time: each is
     * paused only once, and then runs to its end. So the quick ones end, and some of the rest. */
    bool pause_once;
} pool_plan;

/* Returns 0 when every task has finished, or at the deadline. On SIGINT, SIGTERM or SIGHUP it
 * returns that signal. Before a stop of either kind, the tasks that have begun get a moment to wind
 * up (run/progress.h); `finished` is not called for one that fails to, or never began. A task that
 * can get no process or no memory ends the program, with a message and EXIT_GAVE_UP. */
int pool_run(const pool_plan *plan);

/* For a task. Releases `message`. */
void pool_send(text *message);

/* For any process under a task: takes a core that the pool has no task for, if there is one. */
bool pool_borrow_core(void);
void pool_return_core(void);
