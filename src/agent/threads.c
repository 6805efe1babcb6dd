#include "agent/threads.h"

#include <errno.h>
#include <execinfo.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "agent/inner.h"

enum {
    MOST_THREADS = 256,
    FIRST_ID = 1 << 23,         /* above any id that the system gives */
    YIELD_NS = 1000 * 1000,     /* how long a spinning thread stands aside */
    LEAST_SLEEP_NS = 50 * 1000, /* the system's timer slack, so that no loop holds time still */
    SPIN_WATCH_US = 1000
};

typedef enum thread_state { THREAD_UNUSED, THREAD_READY, THREAD_WAITING } thread_state;

typedef struct thread {
    thread_state state;
    bool timed_out;
    const void *address; /* that it waits on */
    int64_t deadline;
    int *clear_on_exit; /* pthread_join waits on this */
    thread_context context;
} thread;

/* In every snapshot. Those are taken between entries, while the main thread (the first) runs. */
static struct threads {
    uint32_t running, used;
    bool catching_up; /* the main thread is in agent_run_threads */
    thread all[MOST_THREADS];
} * threads;

static bool watching_for_spins;

/* pthread_exit loads the unwinder on first use, as this does, and a restore could not undo that.
 * Here it is done once, and not in every fork. */
__attribute__((constructor)) static void load_unwinder(void) {
    void *frames[1];
    backtrace(frames, 1);
}

void threads_open(void) {
    threads = system_allocate(sizeof *threads);
    threads->used = 1;
    threads->all[0].state = THREAD_READY;
}

bool threads_exist(void) {
    return threads->used > 1;
}

int threads_self(void) {
    return threads->running ? FIRST_ID + (int)threads->running : 0;
}

/* The next that is ready, in turn; or else the first to time out, the main thread last. */
static uint32_t choose_next(void) {
    for (uint32_t step = 1; step <= threads->used; step++) {
        uint32_t number = (threads->running + step) % threads->used;
        if (threads->all[number].state == THREAD_READY) return number;
    }
    uint32_t first = 0;
    for (uint32_t number = threads->used; --number;)
        if (threads->all[number].state == THREAD_WAITING &&
            threads->all[number].deadline <= threads->all[first].deadline)
            first = number;
    thread *woken = &threads->all[first];
    /* A deadlock, which the watcher will report as a hang. */
    while (woken->deadline == NEVER) pause();
    (threads->catching_up ? clocks_hold : clocks_advance)(woken->deadline);
    woken->state = THREAD_READY;
    woken->timed_out = true;
    return first;
}

static void run_others(void) {
    thread *self = &threads->all[threads->running];
    threads->running = choose_next();
    if (self == &threads->all[threads->running]) return;
    trap_switch(&self->context, &threads->all[threads->running].context);
    self->context = (thread_context){0}; /* the main thread's stack is no part of the state */
}

bool threads_wait(const void *address, int64_t deadline) {
    if (threads->running && deadline < clocks_now() + LEAST_SLEEP_NS)
        deadline = clocks_now() + LEAST_SLEEP_NS;
    thread *self = &threads->all[threads->running];
    self->state = THREAD_WAITING;
    self->address = address;
    self->deadline = deadline;
    run_others();
    bool woken = !self->timed_out;
    *self = (thread){.state = THREAD_READY, .clear_on_exit = self->clear_on_exit};
    return woken;
}

long threads_wake(const void *address, long most) {
    long woken = 0;
    for (thread *each = threads->all; each < threads->all + threads->used && woken < most; each++) {
        if (each->state != THREAD_WAITING || each->address != address) continue;
        each->state = THREAD_READY;
        woken++;
    }
    return woken;
}

void threads_yield(void) {
    if (threads_exist()) threads_wait(NULL, clocks_now() + YIELD_NS);
}

void agent_run_threads(void) {
    if (!threads_exist()) return;
    int64_t now = clocks_now();
    bool due = false;
    for (const thread *each = threads->all + 1; each < threads->all + threads->used; each++) {
        bool timed = each->state == THREAD_WAITING && each->deadline != NEVER;
        agent.clock_was_read |= timed;
        due |= each->state == THREAD_READY || (timed && each->deadline <= now);
    }
    if (!due) return;
    bool inside = agent_inside;
    agent_inside = false;
    threads->catching_up = true;
    threads_wait(NULL, now);
    threads->catching_up = false;
    clocks_hold(NEVER);
    agent_inside = inside;
}

void threads_resume(void) {
    struct timeval period = {0, SPIN_WATCH_US};
    if (watching_for_spins) setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

#ifdef __x86_64__
static void on_timer(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    if (threads_exist()) trap_preempt_if_spinning(context);
}

static void prepare_for_threads(void) {
    watching_for_spins = true;
    sigaction(SIGVTALRM,
              &(struct sigaction){.sa_sigaction = on_timer,
                                  .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART},
              NULL);
    threads_resume();
}

long threads_clone(const system_call *call) {
    if (!watching_for_spins) prepare_for_threads();
    uint32_t number = 1;
    while (number < threads->used && threads->all[number].state != THREAD_UNUSED) number++;
    if (number == MOST_THREADS)
        agent_refuse("runs more than 255 threads at once",
                     "use fewer in the build that is checked");
    threads->used += number == threads->used;
    long flags = call->argument[0].number;
    threads->all[number] =
        (thread){.state = THREAD_READY,
                 .clear_on_exit = flags & CLONE_CHILD_CLEARTID ? call->argument[3].pointer : NULL,
                 .context = trap_clone_context(call)};
    int id = FIRST_ID + (int)number;
    if (flags & CLONE_PARENT_SETTID) *(int *)call->argument[2].pointer = id;
    return id;
}
#endif

void threads_exit(void) {
    thread *self = &threads->all[threads->running];
    if (self->clear_on_exit) {
        *self->clear_on_exit = 0;
        threads_wake(self->clear_on_exit, LONG_MAX);
    }
    *self = (thread){.state = THREAD_UNUSED};
    run_others();
    abort();
}

long threads_futex(const system_call *call) {
    const uint32_t *word = call->argument[0].pointer;
    int operation = (int)call->argument[1].number, value = (int)call->argument[2].number;
    const struct timespec *timeout = call->argument[3].pointer;
    clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    switch (operation & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
    case FUTEX_WAIT_BITSET:
        if (*word != (uint32_t)value) return -EAGAIN;
        bool relative = (operation & FUTEX_CMD_MASK) == FUTEX_WAIT;
        int64_t deadline = relative ? clocks_after(timeout) : clocks_at(clock, timeout);
        return threads_wait(word, deadline) ? 0 : -ETIMEDOUT;
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET:
        return threads_wake(word, value);
    case FUTEX_REQUEUE:
    case FUTEX_CMP_REQUEUE: /* a waiter must allow for being woken early */
        return threads_wake(word, LONG_MAX);
    case FUTEX_UNLOCK_PI: /* the C library's test for such mutexes; it then makes none */
        return -ENOSYS;
    default:
        agent_refuse("uses a futex with priority inheritance", "use an ordinary mutex");
    }
}
