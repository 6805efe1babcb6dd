#include "agent/signals.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#ifdef __x86_64__
#include <asm/prctl.h>
#endif

#include "agent/crash.h"
#include "agent/inner.h"
#include "agent/threads.h"
#include "snapshot/pages.h"

enum { STACK_BYTES = 256 * 1024, SIGNALS = 65 };

/* As the kernel has it. */
typedef struct signal_action {
    union {
        void (*plain)(int);
        void (*with_info)(int, siginfo_t *, void *);
    } handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} signal_action;

bool (*signals_trapped)(void *context);

static signal_action *actions; /* the game's, by signal */

/* The agent cannot work while one of these is blocked. */
static uint64_t needed_signals(void) {
    return 1ull << (SIGSYS - 1) | 1ull << (SIGSEGV - 1) | 1ull << (SIGVTALRM - 1) |
           1ull << (SIGTRAP - 1);
}

static bool is_ignored_by_default(int number) {
    return number == SIGCHLD || number == SIGWINCH || number == SIGURG || number == SIGCONT;
}

/* Two threads may fault on one page at once, so a fault that heats nothing is tried once more. */
static bool is_first_write(const siginfo_t *fault) {
    static void *volatile retried;
    if (fault->si_code != SEGV_ACCERR) return false;
    bool again = pages_touch(fault->si_addr, 1) || fault->si_addr != retried;
    retried = fault->si_addr;
    return again;
}

/* A real thread would run on through the restore, and might hold a lock. Only a snapshot that holds
 * the heap can mend it. */
bool agent_can_resume(const void *thread) {
    if (agent.has_real_threads || (agent.heap_is_damaged && !agent.holds_all)) return false;
    return agent.traps_calls || thread == __builtin_thread_pointer();
}

/* The crash may have been a coroutine's. */
void agent_resume(const void *thread) {
    if (thread == __builtin_thread_pointer()) return;
#ifdef __x86_64__
    syscall(SYS_arch_prctl, ARCH_SET_FS, thread);
#endif
    trap_arm();
}

/* Before the handlers of atexit, after which the game could not go on. */
REPLACES void exit(int status) {
    FIND_REAL(exit);
    if (agent_inside) {
        agent_inside = false;
        crash_note(NULL, NULL, "exit");
        agent_inside = true;
    }
    real(status);
    abort();
}

/* Under a limit on memory, a stack that cannot grow faults like one that has overflowed. */
static void stop_if_memory_is_full(void) {
    void *room =
        mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) memory_exhausted();
    munmap(room, STACK_BYTES);
}

static void die_by(int number, const void *fault_address, void *context) {
    if (number == SIGSEGV) stop_if_memory_is_full();
    crash_note(context, fault_address, sigabbrev_np(number));
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    bool inside = agent_inside;
    int interrupted_errno = errno;
    agent_inside = false;
    bool is_ours = (number == SIGSEGV && is_first_write(info)) ||
                   (number == SIGTRAP && signals_trapped && signals_trapped(context));
    if (!is_ours) {
        signal_action action = actions[number];
        bool is_fault = info->si_code > 0 && (number == SIGSEGV || number == SIGBUS ||
                                              number == SIGFPE || number == SIGILL);
        if (is_fault) crash_abandon_unwinding();
        if (action.handler.plain == SIG_DFL || action.handler.plain == SIG_IGN) {
            if (is_fault || (action.handler.plain == SIG_DFL && !is_ignored_by_default(number)))
                die_by(number, is_fault ? info->si_addr : NULL, context);
        } else {
            if (action.flags & SA_RESETHAND) actions[number].handler.plain = SIG_DFL;
            agent_inside = true;
            action.handler.with_info(number, info, context);
        }
    }
    errno = interrupted_errno;
    agent_inside = inside;
}

static int take_signal(int number, bool restart) {
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    if (restart) action.sa_flags |= SA_RESTART;
    return sigaction(number, &action, NULL);
}

void signals_open(void) {
    actions = system_allocate(SIGNALS * sizeof *actions);
    sigaltstack(&(stack_t){.ss_sp = memory_new(1, STACK_BYTES), .ss_size = STACK_BYTES}, NULL);
    static const int fatal[] = {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) take_signal(fatal[i], true);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

long signals_set_action(const system_call *call) {
    int number = (int)call->argument[0].number;
    const signal_action *wanted = call->argument[1].pointer;
    signal_action *old = call->argument[2].pointer;
    if (number < 1 || number >= SIGNALS || (wanted && (number == SIGKILL || number == SIGSTOP)))
        return -EINVAL;
    /* The C library's own two, for cancelling threads and the like. */
    if (number > SIGSYS && number < SIGRTMIN) return trap_pass(call);
    signal_action before = actions[number];
    if (wanted) {
        actions[number] = *wanted;
        bool restart = wanted->flags & SA_RESTART || wanted->handler.plain == SIG_IGN;
        if (!(needed_signals() >> (number - 1) & 1)) take_signal(number, restart);
    }
    if (old) *old = before;
    return 0;
}

/* Coroutines share one mask, so only the main thread's counts. */
long signals_set_mask(const system_call *call) {
    const uint64_t *wanted = call->argument[1].pointer;
    uint64_t *old = call->argument[2].pointer;
    uint64_t allowed = wanted ? *wanted & ~needed_signals() : 0, before = 0;
    system_call made = *call;
    made.argument[1].pointer = wanted && !threads_self() ? &allowed : NULL;
    made.argument[2].pointer = &before;
    long result = trap_pass(&made);
    if (old && result == 0) *old = before;
    return result;
}
