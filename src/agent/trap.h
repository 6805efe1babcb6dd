/* Traps the system calls that a thread makes while agent_inside is set, by the kernel's Syscall
 * User Dispatch, and switches between threads. All that depends on the processor is behind this.
 *
 * The signal handler does no work itself. It sends the thread to a stub, which saves the registers
 * and calls syscalls_answer on the thread's own stack, as if the game had called it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An argument of a system call. */
typedef union call_argument {
    long number;
    unsigned long size;
    void *pointer;
} call_argument;

typedef struct system_call {
    long number;
    call_argument argument[6];
    const void *from; /* the code that made it */
    const struct saved_registers *registers;
} system_call;

/* Starts trapping in this thread. False if this processor or kernel cannot. */
bool trap_open(void);

/* Goes on trapping, in a new thread or process. */
void trap_arm(void);

/* Makes the call for real. The result is the kernel's: an error is its negative number. */
long trap_pass(const system_call *call);

/* Where a thread stands while another runs. */
typedef struct thread_context {
    void *stack_pointer, *thread_pointer;
} thread_context;

/* A context that returns 0 from the `clone` call, on the stack and the TLS that it names. */
thread_context trap_clone_context(const system_call *clone);

/* A context of this thread that calls `entry`, which must not return, on another stack. */
thread_context trap_new_context(void (*entry)(void), char *stack, size_t size);

/* Makes that call for real, and traps in the new thread too. */
long trap_clone_thread(const system_call *clone);

/* Saves this thread in `from`, and goes on with `to`. */
void trap_switch(thread_context *from, const thread_context *to);

/* For a timer's signal handler: if the thread has made no call and changed no register for several
 * times, it is spinning, and is sent to threads_yield. */
void trap_preempt_if_spinning(void *signal_context);

/* agent/syscalls.c */
long syscalls_answer(const system_call *call);
