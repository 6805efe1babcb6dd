#include "agent/trap.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agent/files/files.h"
#include "agent/inner.h"
#include "agent/stop.h"
#include "agent/threads.h"
#include "snapshot/pages.h"

long trap_pass(const system_call *call) {
    const call_argument *a = call->argument;
    long result = syscall(call->number, a[0].number, a[1].number, a[2].number, a[3].number,
                          a[4].number, a[5].number);
    return result == -1 ? -errno : result;
}

#ifdef __x86_64__

#include <asm/prctl.h>

enum {
    RED_ZONE = 128,                /* bytes below the stack pointer that a function may be using */
    CALLEE_SAVED = 6,              /* registers that trap_swap_stacks pushes */
    ANSWER_STACK_BYTES = 8 * 1024, /* the most that answering a system call uses */
    RESTORER_BYTES = 16,
    SPIN_LOOP_BYTES = 64,
    SPIN_LOOKS = 4 /* in a row: on a busy machine, one instruction can outlast a period or two */
};

/* In the order of the stub's pushes, last first. */
typedef struct saved_registers {
    long r15, r14, r13, r12, rbp, rbx, r11, rcx, r9, r8, r10, rdx, rsi, rdi, rax, flags;
    const void *rip;
} saved_registers;

void trap_after_syscall(void);
void trap_after_signal(void);
void trap_thread_entry(void);
long trap_raw_clone(long flags, void *stack, void *parent_tid, void *child_tid, void *tls);
void trap_swap_stacks(void **from, void *to);
void trap_handle(saved_registers *registers);
void trap_thread_begins(void);

/* The unwinding table is right at the call, which is the only place that a backtrace can see. */
__asm__(".text\n"
        ".hidden trap_after_syscall, trap_after_signal, trap_thread_entry\n"
        ".globl trap_after_syscall, trap_after_signal, trap_thread_entry\n"
        "trap_after_syscall:\n"
        "    .cfi_startproc\n"
        "    lea -128(%rsp), %rsp\n"
        "    push %rcx\n"
        "trap_after_signal:\n"
        "    pushfq\n"
        "    .irp r, rax, rdi, rsi, rdx, r10, r8, r9, rcx, r11, rbx, rbp, r12, r13, r14, r15\n"
        "    push %\\r\n"
        "    .endr\n"
        "    mov %rsp, %rbp\n"
        "    .cfi_def_cfa %rbp, 264\n"
        "    .cfi_offset %rip, -136\n"
        "    .cfi_offset %r15, -264\n"
        "    .cfi_offset %r14, -256\n"
        "    .cfi_offset %r13, -248\n"
        "    .cfi_offset %r12, -240\n"
        "    .cfi_offset %rbp, -232\n"
        "    .cfi_offset %rbx, -224\n"
        "    and $-16, %rsp\n"
        "    sub $512, %rsp\n"
        "    fxsave64 (%rsp)\n"
        "    cld\n"
        "    mov %rbp, %rdi\n"
        "    call trap_handle\n"
        "    fxrstor64 (%rsp)\n"
        "1:  mov %rbp, %rsp\n"
        "    .irp r, r15, r14, r13, r12, rbp, rbx, r11, rcx, r9, r8, r10, rdx, rsi, rdi, rax\n"
        "    pop %\\r\n"
        "    .endr\n"
        "    popfq\n"
        "    ret $128\n"
        "    .cfi_endproc\n"
        "trap_thread_entry:\n"
        "    mov %rsp, %rbp\n"
        "    and $-16, %rsp\n"
        "    call trap_thread_begins\n"
        "    jmp 1b\n"

        ".hidden trap_raw_clone, trap_swap_stacks\n"
        ".globl trap_raw_clone, trap_swap_stacks\n"
        "trap_raw_clone:\n"
        "    mov %rcx, %r10\n"
        "    mov $56, %eax\n"
        "    syscall\n"
        "    ret\n" /* in the new thread, to trap_thread_entry */
        "trap_swap_stacks:\n"
        "    .irp r, rbx, rbp, r12, r13, r14, r15\n"
        "    push %\\r\n"
        "    .endr\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    .irp r, r15, r14, r13, r12, rbp, rbx\n"
        "    pop %\\r\n"
        "    .endr\n"
        /* What the checker leaves in a scratch register, such as the hash of a page, would be
         * spilled into the game's memory, and differs from run to run. */
        "    .irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"
        "    xor %\\r, %\\r\n"
        "    .endr\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "    pxor %xmm\\n, %xmm\\n\n"
        "    .endr\n"
        "    ret\n");

/* The C library's return from a signal handler, which is the one call that is never trapped. */
static void (*restorer)(void);
static bool preempting;
static uint64_t calls_trapped;

static bool arm(void) {
    return prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, restorer, RESTORER_BYTES,
                 &agent_inside) == 0;
}

void trap_arm(void) {
    if (agent.traps_calls && !arm()) abort();
}

void trap_handle(saved_registers *registers) {
    int games_errno = errno;
    calls_trapped++;
    if (preempting) {
        preempting = false;
        threads_yield();
    } else {
        const saved_registers *r = registers;
        long number = r->rax;
        registers->rax = syscalls_answer(&(system_call){
            r->rax, {{r->rdi}, {r->rsi}, {r->rdx}, {r->r10}, {r->r8}, {r->r9}}, r->rip, r});
        /* A real file is looked up only once, whatever is restored. */
        if (agent.options.whole_process && number != SYS_futex)
            pages_wipe_stack(ANSWER_STACK_BYTES);
    }
    errno = games_errno;
    agent_inside = true;
}

void trap_thread_begins(void) {
    trap_arm();
    agent_inside = true;
}

/* A system call leaves rcx undefined, so that can carry the address to come back to. */
static void on_system_call(int number, siginfo_t *info, void *context) {
    (void)number, (void)info;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (!agent_inside) abort(); /* sent by another process */
    agent_inside = false;
    registers[REG_RCX] = registers[REG_RIP];
    registers[REG_RIP] = (greg_t)trap_after_syscall;
}

bool trap_open(void) {
    const char *preloaded = getenv("LD_PRELOAD");
    if (preloaded && strstr(preloaded, "vgpreload"))
        return false; /* Valgrind's own calls would trap */
    struct sigaction action = {.sa_sigaction = on_system_call, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaddset(&action.sa_mask, SIGVTALRM); /* the handler itself must not be preempted */
    sigaction(SIGSYS, &action, NULL);
    sigaction(SIGSYS, NULL, &action);
    restorer = action.sa_restorer;
    return arm();
}

/* Returns a stack pointer from which `ret` begins the new thread. */
static uintptr_t *prepare_stack(const system_call *clone) {
    saved_registers *copy = (saved_registers *)((char *)clone->argument[1].pointer - RED_ZONE) - 1;
    *copy = *clone->registers;
    copy->rax = 0;
    uintptr_t *top = (uintptr_t *)copy - 1;
    *top = (uintptr_t)trap_thread_entry;
    return top;
}

thread_context trap_clone_context(const system_call *clone) {
    return (thread_context){prepare_stack(clone) - CALLEE_SAVED, clone->argument[4].pointer};
}

thread_context trap_new_context(void (*entry)(void), char *stack, size_t size) {
    uintptr_t *top = (uintptr_t *)(stack + size) - 2; /* aligned as after a call */
    *top = (uintptr_t)entry;
    return (thread_context){top - CALLEE_SAVED, __builtin_thread_pointer()};
}

long trap_clone_thread(const system_call *clone) {
    const call_argument *a = clone->argument;
    return trap_raw_clone(a[0].number, prepare_stack(clone), a[2].pointer, a[3].pointer,
                          a[4].pointer);
}

__attribute__((noinline)) void trap_switch(thread_context *from, const thread_context *to) {
    unsigned rounding = __builtin_ia32_stmxcsr(); /* each thread has its own */
    from->thread_pointer = __builtin_thread_pointer();
    if (from->thread_pointer == to->thread_pointer) {
        trap_swap_stacks(&from->stack_pointer, to->stack_pointer);
        __builtin_ia32_ldmxcsr(rounding);
        return;
    }
    /* The handler of a first write needs these two, so it cannot be the one to make them hot. */
    ptrdiff_t shift = (char *)to->thread_pointer - (char *)from->thread_pointer;
    pages_touch((char *)&agent_inside + shift, sizeof agent_inside);
    pages_touch((char *)&errno + shift, sizeof errno);
    pages_wipe_stack(PAGES_STACK_BYTES);
    syscall(SYS_arch_prctl, ARCH_SET_FS, to->thread_pointer);
    trap_swap_stacks(&from->stack_pointer, to->stack_pointer);
    __builtin_ia32_ldmxcsr(rounding);
    trap_arm(); /* the kernel watches one thread's agent_inside, by its address */
}

void trap_preempt_if_spinning(void *signal_context) {
    static gregset_t before;
    static uint64_t calls_before;
    static unsigned looks;
    greg_t *now = ((ucontext_t *)signal_context)->uc_mcontext.gregs;
    bool spinning = agent_inside && labs(now[REG_RIP] - before[REG_RIP]) < SPIN_LOOP_BYTES;
    /* A game comes to the same place with the same registers on every tick. */
    uint64_t calls = calls_trapped + (stop_status() ? stop_status()->calls : 0);
    spinning &= calls == calls_before;
    calls_before = calls;
    for (int i = 0; i < REG_RIP; i++) spinning &= i == REG_RAX || now[i] == before[i];
    memcpy(before, now, sizeof before);
    looks = spinning ? looks + 1 : 0;
    if (looks < SPIN_LOOKS) return;
    agent_inside = false;
    preempting = true;
    before[REG_RIP] = 0;
    now[REG_RSP] -= RED_ZONE + (greg_t)sizeof(greg_t);
    *(greg_t *)now[REG_RSP] = now[REG_RIP]; /* NOLINT(performance-no-int-to-ptr) */
    now[REG_RIP] = (greg_t)trap_after_signal;
}

#else

/* With no trap there is no `clone` to answer, and so there are no coroutines to switch. */

bool trap_open(void) {
    return false;
}

void trap_arm(void) {
}

void trap_switch(thread_context *from, const thread_context *to) {
    (void)from, (void)to;
    abort();
}

/* Nor are there calls to answer from a layer of files. */

void files_open(void) {
}

void whole_open(void) {
}

void whole_add_memory(region_list *state) {
    (void)state;
}

bool files_lead_to_a_child(void) {
    return false;
}

bool files_are_kept_open(void) {
    return false;
}

#endif
