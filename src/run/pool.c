#include "run/pool.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "run/machine.h"
#include "run/process.h"

enum {
    WAITING_MS = 50,
    TURNS_A_SHARE = 2,
    MOST_PAUSED = 64,
    PAUSED_MEMORY_DIVISOR = 4, /* of the machine's, for all paused tasks */
    WINDING_DIVISOR = 10       /* of the time, for winding up */
};

/* In seconds. */
static const double least_turn = 0.1, most_winding = 15, winding_after_signal = 3,
                    answering = 2; /* after the order to stop, until a task is killed */

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t stopped_by, signals;
static atomic_uint *spare_cores; /* shared with the tasks; NULL outside a pool */
static int own_pipe;             /* in a task */

typedef struct task {
    pid_t process; /* 0 while it has none */
    int pipe;
    text unread; /* messages, each after its size */
    task_progress *progress;
    double used;    /* seconds on a core, until this turn */
    double since;   /* when this turn or pause began */
    double stop_at; /* not 0: it is winding up */
} task;

typedef struct pool {
    const pool_plan *plan;
    task *tasks;
    size_t cores;
    LIST(size_t) running;
    size_t *queue; /* a ring, with room for every task */
    size_t first, queued;
    double used; /* by all unfinished tasks, until their present turns */
    double winding;
    size_t paused, most_paused;
    double paused_bytes, most_paused_bytes;
} pool;

static void note_stop(int signal_number) {
    stopped_by = signal_number;
    signals = signals + 1;
}

void pool_send(text *message) {
    if (!file_write_all(own_pipe, &message->count, sizeof message->count) ||
        !file_write_all(own_pipe, message->items, message->count))
        _exit(1);
    LIST_FREE(message);
}

static void enqueue(pool *self, size_t number) {
    self->queue[(self->first + self->queued++) % self->plan->count] = number;
}

static size_t dequeue(pool *self) {
    self->queued--;
    return self->queue[self->first++ % self->plan->count];
}

/* Starts a task or resumes it. Each leads a process group, so that one signal reaches its worker
 * and whatever the game has started, and a Ctrl-C reaches only us. Both sides set it, since either
 * may run first. */
static void begin_turn(pool *self, size_t number) {
    task *one = &self->tasks[number];
    if (one->process) {
        self->paused--;
        self->paused_bytes -= (double)one->progress->resident_bytes;
        one->progress->paused_seconds += clock_seconds() - one->since;
        kill(-one->process, SIGCONT);
    } else {
        one->progress = process_share(sizeof *one->progress);
        one->process = process_fork(&one->pipe);
        setpgid(one->process, one->process);
    }
    if (!one->process) {
        own_pipe = one->pipe;
        own_progress = one->progress;
        self->plan->run(self->plan->context, number);
        _exit(0);
    }
    one->since = clock_seconds();
    LIST_PUSH(&self->running, number);
}

static void end_turn(pool *self, task *one) {
    double now = clock_seconds();
    one->used += now - one->since;
    self->used += now - one->since;
    one->since = now;
}

static void wind_up(task *one, double seconds) {
    double stop_at = clock_seconds() + seconds;
    if (one->stop_at == 0) {
        one->progress->interrupted = stopped_by;
        one->progress->order = ORDER_WIND_UP;
    }
    if (one->stop_at == 0 || stop_at < one->stop_at) one->stop_at = stop_at;
}

/* True if it paused the task. Where there is no room for that, the task has its whole share in one
 * turn, and no more. */
static bool share_time(pool *self, size_t number) {
    task *one = &self->tasks[number];
    if (self->plan->deadline == 0 || !self->queued || one->stop_at != 0) return false;
    if (self->plan->pause_once && one->progress->paused_seconds > 0) return false;
    double now = clock_seconds(), turn = now - one->since;
    double left = self->plan->deadline - self->winding - now;
    double share = (left * (double)self->cores + self->used + turn) /
                   (double)(self->queued + self->running.count);
    if (turn < fmax(share / TURNS_A_SHARE, least_turn)) return false;
    double bytes = (double)one->progress->resident_bytes;
    bool swaps = self->tasks[self->queue[self->first % self->plan->count]].process;
    if (!swaps && (self->paused >= self->most_paused ||
                   self->paused_bytes + bytes > self->most_paused_bytes)) {
        if (one->used + turn > share && !self->plan->pause_once)
            wind_up(one, fmin(self->winding, share / WINDING_DIVISOR));
        return false;
    }
    kill(-one->process, SIGSTOP);
    end_turn(self, one);
    self->paused++;
    self->paused_bytes += bytes;
    enqueue(self, number);
    return true;
}

/* Kills the task's whole group, waits until it is gone, and returns the task's wait status. */
static int end_task(task *one) {
    kill(-one->process, SIGKILL);
    int status = process_reap(one->process);
    while (waitpid(-one->process, NULL, 0) > 0 || errno == EINTR) continue;
    close(one->pipe);
    munmap(one->progress, sizeof *one->progress);
    LIST_FREE(&one->unread);
    *one = (task){.used = one->used};
    return status;
}

static void finish_task(pool *self, size_t number, bool overdue) {
    task *one = &self->tasks[number];
    siginfo_t info;
    while (!overdue && waitid(P_PID, (id_t)one->process, &info, WEXITED | WNOWAIT) != 0 &&
           errno == EINTR)
        continue;
    end_turn(self, one);
    int status = end_task(one);
    /* The task has said what the machine refused it, and the others would fare no better. */
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_GAVE_UP) {
        fflush(stdout);
        _exit(EXIT_GAVE_UP);
    }
    char *failure = status ? process_describe(status) : NULL;
    bool stopped = failure && (overdue || stopped_by);
    if (!stopped && self->plan->finished(self->plan->context, number, failure)) {
        enqueue(self, number);
    } else {
        self->used -= one->used;
    }
    free(failure);
}

/* Passes on what the task has sent, and says whether that is all. The pipe alone cannot tell,
 * because a process that the game started may hold it open. */
static bool has_answered(pool *self, size_t number) {
    task *one = &self->tasks[number];
    text *unread = &one->unread;
    bool ended = process_has_ended(one->process);
    size_t had = unread->count, size;
    bool all = !process_read(one->pipe, unread) || (ended && unread->count == had);
    while (unread->count >= sizeof size) {
        memcpy(&size, unread->items, sizeof size);
        if (size > unread->count - sizeof size) break;
        self->plan->received(self->plan->context, number,
                             &(text){.items = unread->items + sizeof size, .count = size});
        unread->count -= sizeof size + size;
        memmove(unread->items, unread->items + sizeof size + size, unread->count);
    }
    return all;
}

static void collect(pool *self) {
    size_t count = self->running.count, kept = 0;
    struct pollfd *pipes = memory_new(count, sizeof *pipes);
    for (size_t i = 0; i < count; i++)
        pipes[i] = (struct pollfd){self->tasks[self->running.items[i]].pipe, POLLIN, 0};
    poll(pipes, count, WAITING_MS);
    free(pipes);
    for (size_t i = 0; i < count; i++) {
        size_t number = self->running.items[i];
        task *one = &self->tasks[number];
        double late = one->stop_at != 0 ? clock_seconds() - one->stop_at : -1;
        if (late >= 0) one->progress->order = ORDER_STOP;
        bool answered = has_answered(self, number);
        if (answered || late > answering) {
            finish_task(self, number, !answered);
        } else if (!share_time(self, number)) {
            self->running.items[kept++] = number;
        }
    }
    self->running.count = kept;
}

static void show_running(const pool *self) {
    LIST(const task_progress *) each = {0};
    for (size_t i = 0; i < self->running.count; i++)
        LIST_PUSH(&each, self->tasks[self->running.items[i]].progress);
    self->plan->waiting(self->plan->context, self->running.items, each.items, each.count);
    LIST_FREE(&each);
}

/* If the run is to stop, empties the queue and has every task that has a process wind up. */
static void heed_stop(pool *self) {
    double left = self->plan->deadline != 0 ? self->plan->deadline - clock_seconds() : INFINITY;
    if (!stopped_by && left > self->winding) return;
    if (stopped_by) left = fmin(left, signals > 1 ? 0 : winding_after_signal);
    while (self->queued) {
        size_t number = dequeue(self);
        if (self->tasks[number].process) begin_turn(self, number);
    }
    for (size_t i = 0; i < self->running.count; i++)
        wind_up(&self->tasks[self->running.items[i]], left);
}

bool pool_borrow_core(void) {
    unsigned spare = spare_cores ? atomic_load(spare_cores) : 0;
    while (spare && !atomic_compare_exchange_weak(spare_cores, &spare, spare - 1)) continue;
    return spare > 0;
}

void pool_return_core(void) {
    if (spare_cores) atomic_fetch_add(spare_cores, 1);
}

static pool pool_open(const pool_plan *plan) {
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    pool self = {.plan = plan,
                 .tasks = memory_new(plan->count + 1, sizeof *self.tasks),
                 .cores = machine_fit_tasks(plan->jobs),
                 .queue = memory_new(plan->count + 1, sizeof *self.queue),
                 .most_paused_bytes = fmin(memory, machine_memory()) / PAUSED_MEMORY_DIVISOR};
    self.most_paused = machine_fit_tasks(plan->jobs + MOST_PAUSED) - self.cores;
    self.winding =
        fmax(0, fmin((plan->deadline - clock_seconds()) / WINDING_DIVISOR, most_winding));
    for (size_t i = 0; i < plan->count; i++) enqueue(&self, i);
    return self;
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
    pool self = pool_open(plan);
    size_t lent = 0;
    for (heed_stop(&self); self.queued || self.running.count; heed_stop(&self)) {
        /* A core is lent only when no task is left for it, so it is never wanted back. */
        for (; lent + self.running.count + self.queued < self.cores; lent++) pool_return_core();
        while (self.queued && self.running.count < self.cores) begin_turn(&self, dequeue(&self));
        show_running(&self);
        collect(&self);
    }
    LIST_FREE(&self.running);
    free(self.queue);
    free(self.tasks);
    munmap(spare_cores, sizeof *spare_cores);
    spare_cores = outer_cores;

    /* After a stop the handlers stay, so that a second Ctrl-C cannot cut the results short. */
    for (size_t i = 0; !stopped_by && i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &before[i], NULL);
    return stopped_by;
}
