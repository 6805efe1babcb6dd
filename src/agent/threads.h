/* The game's threads as coroutines, so that their stacks are in a snapshot and they always take
 * turns in the same order.
 *
 * The C library makes each thread as usual, and only `clone`, `futex` and `exit` are answered here.
 * A thread runs until it waits. When all of them wait, the clocks move to the first deadline. */
#pragma once

#include "agent/trap.h"

void threads_open(void);

/* Whether the game has ever started one. */
bool threads_exist(void);

/* In a fork of the checker's. */
void threads_resume(void);

/* Waits for threads_wake on `address`, which may be NULL, or for the deadline (agent/inner.h).
 * False if that came first. */
bool threads_wait(const void *address, int64_t deadline);

/* Returns how many it woke. */
long threads_wake(const void *address, long most);

/* For a thread that waits by spinning: lets the others run, and a little time pass. */
void threads_yield(void);

/* The id of the running thread, or 0 for the main one. */
int threads_self(void);

long threads_clone(const system_call *call);
long threads_futex(const system_call *call);
_Noreturn void threads_exit(void);
