/* What becomes of each system call that a game makes: it is answered from memory that a snapshot
 * holds, or passed on because it leaves nothing behind, or refused by name. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/times.h>
#include <unistd.h>

#include "agent/files/descriptors.h"
#include "agent/files/files.h"
#include "agent/inner.h"
#include "agent/libraries.h"
#include "agent/mappings.h"
#include "agent/signals.h"
#include "agent/stop.h"
#include "agent/threads.h"
#include "snapshot/pages.h"

/* The most that a call which is passed on writes through one of its pointers, as a rule. */
enum { USUAL_OUTPUT_BYTES = 4096, NANO = 1000 * 1000 * 1000 };

/* A game that asks for this much has miscalculated. */
#define ABSURD_BYTES ((size_t)1 << 40)

static const char *const names[] = {
#include "syscall_names.inc"
};

static bool is_known(long number) {
    return (size_t)number < COUNT_OF(names) && names[number];
}

static _Noreturn void refuse_call(long number, const char *reason) {
    char unknown[32];
    snprintf(unknown, sizeof unknown, "number %ld", number);
    stop_refused("the game makes the system call %s, %s; leave it out of the build that is checked",
                 is_known(number) ? names[number] : unknown, reason);
}

/* The kernel cannot write to a page that a snapshot is watching, so those are made hot for it. */
static long pass_on(const system_call *call) {
    long result = trap_pass(call);
    if (result != -EFAULT) return result;
    bool touched = false;
    for (size_t i = 0; i < COUNT_OF(call->argument); i++)
        touched |= pages_touch(call->argument[i].pointer, USUAL_OUTPUT_BYTES);
    return touched ? trap_pass(call) : result;
}

static _Noreturn void refuse_program(const char *call) {
    stop_refused("the game runs another program (%s), which could change your files; leave that "
                 "out of the build that is checked",
                 call);
}

static long start_thread_or_process(const system_call *call) {
    long flags = call->number == SYS_clone ? call->argument[0].number : 0;
    if (flags & CLONE_THREAD) {
        if (agent.holds_all) return threads_clone(call);
        agent.has_real_threads = true;
        return trap_clone_thread(call);
    }
    if (flags & CLONE_VM) refuse_program("system, popen or posix_spawn");
    stop_before_game_forks();
    files_before_fork();
    long child = pass_on(call);
    if (child == 0) {
        trap_arm();
        stop_in_games_child();
    }
    return child;
}

/* The loader maps libraries, and only reads them. */
static long answer_loader(const system_call *call) {
    if (call->number != SYS_openat) return pass_on(call);
    const char *path = call->argument[1].pointer;
    if (agent.holds_all && agent.phase == PHASE_PLAYING)
        stop_refused("the game loads a library during play (dlopen of %s), which a snapshot cannot "
                     "hold; load it in start",
                     path);
    long descriptor = pass_on(call);
    if (descriptor >= 0 && *path == '/') status_note_file(path);
    return descriptor;
}

static long signal_thread(const system_call *call) {
    int self = threads_self() ? threads_self() : gettid();
    if (!call->argument[2].number) return 0;
    if (call->argument[1].number != self)
        agent_refuse("signals or cancels another thread (tgkill)", "have the thread end itself");
    return tgkill(getpid(), gettid(), (int)call->argument[2].number) == 0 ? 0 : -errno;
}

static long sleep_until(int64_t deadline) {
    threads_wait(NULL, deadline);
    return 0;
}

static struct timeval read_rough_clock(clockid_t which) {
    struct timespec now = clocks_read(which);
    return (struct timeval){now.tv_sec, now.tv_nsec / 1000};
}

static long answer_clock(const system_call *call) {
    const call_argument *a = call->argument;
    switch (call->number) {
    case SYS_pause:
        return sleep_until(NEVER);
    case SYS_nanosleep:
        return sleep_until(clocks_after(a[0].pointer));
    case SYS_clock_nanosleep:
        return sleep_until(a[1].number & TIMER_ABSTIME
                               ? clocks_at((clockid_t)a[0].number, a[2].pointer)
                               : clocks_after(a[2].pointer));
    case SYS_clock_gettime:
        *(struct timespec *)a[1].pointer = clocks_read((clockid_t)a[0].number);
        return 0;
    case SYS_gettimeofday:
        if (a[0].pointer) *(struct timeval *)a[0].pointer = read_rough_clock(CLOCK_REALTIME);
        return 0;
    case SYS_time: {
        time_t now = clocks_read(CLOCK_REALTIME).tv_sec;
        if (a[0].pointer) *(time_t *)a[0].pointer = now;
        return now;
    }
    case SYS_getrusage:
        *(struct rusage *)a[1].pointer =
            (struct rusage){.ru_utime = read_rough_clock(CLOCK_PROCESS_CPUTIME_ID)};
        return 0;
    default: { /* times */
        struct timespec now = clocks_read(CLOCK_PROCESS_CPUTIME_ID);
        clock_t ticks = (now.tv_sec * NANO + now.tv_nsec) / (NANO / sysconf(_SC_CLK_TCK));
        if (a[0].pointer) *(struct tms *)a[0].pointer = (struct tms){.tms_utime = ticks};
        return ticks;
    }
    }
}

/* These tune a thread or its memory, and change nothing that the game computes. */
static const long ignored_calls[] = {SYS_rseq,
                                     SYS_set_robust_list,
                                     SYS_membarrier,
                                     SYS_setpriority,
                                     SYS_sched_setaffinity,
                                     SYS_sched_setparam,
                                     SYS_sched_setscheduler,
                                     SYS_mbind,
                                     SYS_mlock,
                                     SYS_munlock,
                                     SYS_msync};

/* These only ask, or end the process. */
static const long harmless_calls[] = {SYS_getpid,
                                      SYS_getppid,
                                      SYS_getpgrp,
                                      SYS_getuid,
                                      SYS_geteuid,
                                      SYS_getgid,
                                      SYS_getegid,
                                      SYS_getresuid,
                                      SYS_getresgid,
                                      SYS_getgroups,
                                      SYS_getpriority,
                                      SYS_capget,
                                      SYS_uname,
                                      SYS_sysinfo,
                                      SYS_getrlimit,
                                      SYS_clock_getres,
                                      SYS_sched_get_priority_max,
                                      SYS_sched_get_priority_min,
                                      SYS_rt_sigpending,
                                      SYS_kill,
                                      SYS_exit_group};

static bool is_among(long number, const long *list, size_t count) {
    while (count && list[count - 1] != number) count--;
    return count > 0;
}

/* An engine has a network stack whether or not its game needs one, so it finds itself offline. */
static bool answer_offline(long number, long *result) {
    static const struct {
        long number, result;
    } answers[] = {{SYS_connect, -ENETUNREACH},  {SYS_sendto, -ENETUNREACH},
                   {SYS_sendmsg, -ENETUNREACH},  {SYS_sendmmsg, -ENETUNREACH},
                   {SYS_getpeername, -ENOTCONN}, {SYS_shutdown, -ENOTCONN},
                   {SYS_accept, -EAGAIN},        {SYS_accept4, -EAGAIN},
                   {SYS_recvmmsg, -EAGAIN},      {SYS_listen, 0}};
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        *result = answers[i].result;
        if (answers[i].number == number) return true;
    }
    return false;
}

/* For a game whose snapshots hold everything. */
static long answer_virtually(const system_call *call) {
    const call_argument *a = call->argument;
    long offline;
    if (agent.options.whole_process && answer_offline(call->number, &offline)) return offline;
    switch (call->number) {
    case SYS_futex:
        return threads_futex(call);
    case SYS_gettid:
        return threads_self() ? threads_self() : gettid();
    case SYS_tgkill:
        return signal_thread(call);
    case SYS_exit:
        if (threads_self()) threads_exit();
        return pass_on(call);
    case SYS_sched_yield:
        threads_yield();
        return 0;

    case SYS_pause:
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_clock_gettime:
    case SYS_gettimeofday:
    case SYS_time:
    case SYS_getrusage:
    case SYS_times:
        return answer_clock(call);
    case SYS_getrandom:
        chance_fill(a[0].pointer, a[1].size);
        return a[1].number;
    case SYS_getcpu:
        for (int i = 0; i < 2; i++)
            if (a[i].pointer) *(unsigned *)a[i].pointer = 0;
        return 0;

    case SYS_prctl:
        return a[0].number == PR_SET_PDEATHSIG ? pass_on(call) : 0;
    case SYS_prlimit64: /* asking, or setting before any snapshot */
        if (!a[2].pointer || agent.phase != PHASE_PLAYING) return pass_on(call);
        break;

    case SYS_exit_group: /* by returning from `main`, which the agent's exit() does not see */
        if (agent.options.whole_process) crash_note_words("exit");
        break;

    /* These ask about the thread that they name, and all coroutines are this one. */
    case SYS_sched_getaffinity:
        if (agent.options.whole_process) return whole_list_cores(a[2].pointer, a[1].size);
        /* fall through */
    case SYS_sched_getparam:
    case SYS_sched_getscheduler: {
        system_call made = *call;
        made.argument[0].number = 0;
        return pass_on(&made);
    }

    /* Libraries look for servers and devices as they start. They find none, and go on without. */
    case SYS_socket:
    case SYS_inotify_init:
    case SYS_inotify_init1:
        return descriptors_add(OPEN_SILENT, O_RDWR | O_NONBLOCK, node_new(S_IFSOCK, NULL), NULL);
    case SYS_bind:
    case SYS_setsockopt:
    case SYS_getsockname:
    case SYS_inotify_rm_watch:
        return 0;
    case SYS_getsockopt:
        return -ENOPROTOOPT;
    case SYS_inotify_add_watch:
        return 1;
    case SYS_recvfrom:
    case SYS_recvmsg:
        return -EAGAIN;
    case SYS_connect: /* getpwuid, for one, tries a local server first */
        if (agent.phase != PHASE_PLAYING || ((struct sockaddr *)a[1].pointer)->sa_family == AF_UNIX)
            return -ECONNREFUSED;
        break;
    }
    if (is_among(call->number, ignored_calls, COUNT_OF(ignored_calls))) return 0;
    if (is_among(call->number, harmless_calls, COUNT_OF(harmless_calls))) return pass_on(call);
    refuse_call(call->number, "whose effect a snapshot cannot hold");
}

/* For a game that declares its state, and so answers for the rest itself. */
static long answer_really(const system_call *call) {
    const struct sockaddr *address = call->argument[1].pointer;
    bool makes_file =
        call->number == SYS_bind && address && address->sa_family == AF_UNIX && *address->sa_data;
    if (makes_file || !is_known(call->number))
        refuse_call(call->number, "which could change your files");
    return pass_on(call);
}

static long answer(const system_call *call) {
    /* What a whole process loads during play goes into its heap, like any other file. */
    bool loads_into_heap = agent.options.whole_process && agent.phase == PHASE_PLAYING;
    if (call->number != SYS_futex && !loads_into_heap && libraries_is_loader(call->from))
        return answer_loader(call);
    long result;
    if (files_answer(call, &result)) return result;
    switch (call->number) {
    case SYS_mmap:
        return mappings_map(call);
    case SYS_munmap:
    case SYS_mprotect:
    case SYS_madvise:
    case SYS_mremap:
        return mappings_change(call);

    case SYS_rt_sigaction:
        return signals_set_action(call);
    case SYS_rt_sigprocmask:
        return signals_set_mask(call);
    case SYS_sigaltstack: /* the game's handlers run on ours */
        if (call->argument[1].pointer)
            *(stack_t *)call->argument[1].pointer = (stack_t){.ss_flags = SS_DISABLE};
        return 0;

    case SYS_clone:
    case SYS_fork:
        return start_thread_or_process(call);
    case SYS_wait4:
    case SYS_waitid:
        result = pass_on(call);
        stop_if_games_child_did();
        return result;
    case SYS_vfork:
    case SYS_execve:
    case SYS_execveat:
        refuse_program(names[call->number]);

    /* Their callers go back to older calls, which are answered here. */
    case SYS_clone3:
    case SYS_openat2:
    case SYS_sendfile:
    case SYS_copy_file_range:
    case SYS_epoll_create1:
    case SYS_io_uring_setup:
        return -ENOSYS;
    case SYS_name_to_handle_at:
    case SYS_getxattr:
    case SYS_lgetxattr:
    case SYS_fgetxattr:
    case SYS_setxattr:
    case SYS_lsetxattr:
    case SYS_fsetxattr:
    case SYS_removexattr:
    case SYS_lremovexattr:
    case SYS_fremovexattr:
        return -EOPNOTSUPP;

    case SYS_mknod:
    case SYS_mknodat:
    case SYS_open_by_handle_at:
    case SYS_splice:
    case SYS_io_setup:
    case SYS_mount:
    case SYS_umount2:
    case SYS_chroot:
    case SYS_acct:
    case SYS_ptrace:
        refuse_call(call->number, "which could change your files");
    default:
        return agent.holds_all ? answer_virtually(call) : answer_really(call);
    }
}

/* Few games survive a call that fails for the machine's limits, and none is to blame for it. */
long syscalls_answer(const system_call *call) {
    long number = call->number, result = answer(call);
    bool maps =
        number == SYS_mmap || (number == SYS_mremap && call->argument[3].number & MREMAP_MAYMOVE);
    if (result == -ENOMEM && maps && !agent.holds_all &&
        call->argument[number == SYS_mmap ? 1 : 2].size < ABSURD_BYTES)
        memory_exhausted();
    if (result == -EAGAIN && (number == SYS_clone || number == SYS_fork))
        stop_refused(
            "the system has no thread or process left for the game; lower --jobs, or allow "
            "more processes (ulimit -u)");
    return result;
}
