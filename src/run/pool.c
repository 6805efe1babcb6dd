#include "run/pool.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "run/machine.h"
#include "run/process.h"

enum { WAITING_MS = 100 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t stopped_by;
static atomic_uint *spare_cores; /* shared with the tasks; NULL outside a pool */

typedef struct running_task {
    size_t number;
    pid_t process;
    int pipe;
    text answer;
} running_task;

typedef LIST(running_task) running_tasks;

static void note_stop(int signal_number) {
    stopped_by = signal_number;
}

/* Each task leads a process group, so that one kill reaches its worker and whatever the game has
 * started, and a Ctrl-C reaches only us. Both sides set it, since either may run first. */
static running_task start_task(const pool_plan *plan, size_t number) {
    running_task task = {.number = number};
    task.process = process_fork(&task.pipe);
    setpgid(task.process, task.process);
    if (task.process) return task;
    plan->run(plan->context, number, &task.answer);
    _exit(file_write_all(task.pipe, task.answer.items, task.answer.count) ? 0 : 1);
}

/* Kills the task's whole group, waits until it is gone, and returns the task's wait status. */
static int end_task(running_task *task) {
    kill(-task->process, SIGKILL);
    int status = process_reap(task->process);
    while (waitpid(-task->process, NULL, 0) > 0 || errno == EINTR) continue;
    close(task->pipe);
    return status;
}

static void finish_task(const pool_plan *plan, running_task *task) {
    siginfo_t info;
    while (waitid(P_PID, (id_t)task->process, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    int status = end_task(task);
    /* The task has said what the machine refused it, and the others would fare no better. */
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_GAVE_UP) {
        fflush(stdout);
        _exit(EXIT_GAVE_UP);
    }
    char *failure = status ? process_describe(status) : NULL;
    if (!failure || !stopped_by)
        plan->finished(plan->context, task->number, &task->answer, failure);
    free(failure);
    LIST_FREE(&task->answer);
}

/* Takes what the task has sent, and says whether that is all. The pipe alone cannot tell, because a
 * process that the game started may hold it open. */
static bool has_answered(running_task *task) {
    bool ended = process_has_ended(task->process);
    size_t had = task->answer.count;
    return !process_read(task->pipe, &task->answer) || (ended && task->answer.count == had);
}

static void collect(const pool_plan *plan, running_tasks *tasks) {
    struct pollfd *pipes = memory_new(tasks->count, sizeof *pipes);
    for (size_t i = 0; i < tasks->count; i++)
        pipes[i] = (struct pollfd){tasks->items[i].pipe, POLLIN, 0};
    poll(pipes, tasks->count, WAITING_MS);
    size_t kept = 0;
    for (size_t i = 0; i < tasks->count; i++) {
        running_task task = tasks->items[i];
        if (has_answered(&task)) {
            finish_task(plan, &task);
        } else {
            tasks->items[kept++] = task;
        }
    }
    tasks->count = kept;
    free(pipes);
}

bool pool_borrow_core(void) {
    unsigned spare = spare_cores ? atomic_load(spare_cores) : 0;
    while (spare && !atomic_compare_exchange_weak(spare_cores, &spare, spare - 1)) continue;
    return spare > 0;
}

void pool_return_core(void) {
    if (spare_cores) atomic_fetch_add(spare_cores, 1);
}

int pool_run(const pool_plan *plan) {
    /* Workers whose task has died become our children, so that we can wait for them. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    struct sigaction before[COUNT_OF(stop_signals)];
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        sigaction(stop_signals[i], &(struct sigaction){.sa_handler = note_stop}, &before[i]);
        bool under_nohup = stop_signals[i] == SIGHUP && before[i].sa_handler == SIG_IGN;
        if (under_nohup) sigaction(SIGHUP, &before[i], NULL);
    }

    atomic_uint *outer_cores = spare_cores;
    spare_cores = process_share(sizeof *spare_cores);
    size_t lent = 0, jobs = machine_fit_tasks(plan->jobs);
    running_tasks tasks = {0};
    for (size_t next = 0; !stopped_by && (next < plan->count || tasks.count);) {
        /* A core is lent only when no task is left for it, so it is never wanted back. */
        for (; lent + tasks.count + plan->count - next < jobs; lent++) pool_return_core();
        for (; next < plan->count && tasks.count < jobs; next++)
            LIST_PUSH(&tasks, start_task(plan, next));
        collect(plan, &tasks);
        if (plan->waiting && tasks.count) plan->waiting(plan->context, tasks.items[0].number);
    }
    for (size_t i = 0; i < tasks.count; i++) {
        end_task(&tasks.items[i]);
        LIST_FREE(&tasks.items[i].answer);
    }
    LIST_FREE(&tasks);
    munmap(spare_cores, sizeof *spare_cores);
    spare_cores = outer_cores;

    /* After a stop the handlers stay, so that a second Ctrl-C cannot cut the results short. */
    for (size_t i = 0; !stopped_by && i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &before[i], NULL);
    return stopped_by;
}
