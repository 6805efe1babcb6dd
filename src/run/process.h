/* Child processes that cannot outlive us. */
#pragma once

#include <sys/types.h>

#include "base/text.h"

/* Forks. The child has default signal handling and is killed when its parent dies. `*pipe_end` is
 * one end of a new pipe: the child's to write, and the parent's to read without blocking. A system
 * that has no process or pipe to give ends the program with a message. */
pid_t process_fork(int *pipe_end);

/* The same, and `*channel` is one end of a channel (base/channel.h) to the other process. */
pid_t process_fork_with_channel(int *pipe_end, int *channel);

/* For a child that is about to run a game: sends all that it prints to `output`, gives it no input
 * and no core file. Printing `by_line` is slow, but then a crash loses nothing. */
void process_prepare_for_game(int output, bool by_line);

/* Appends what can be read at once, up to a block. False at the end of the stream. */
bool process_read(int descriptor, text *out);

/* Whether the child has ended. It still needs process_reap. */
bool process_has_ended(pid_t child);

/* Waits for the child to end, and returns its wait status. */
int process_reap(pid_t child);

/* Kills the child if it still runs, and reaps it. */
int process_stop(pid_t child);

/* "was killed by SIGSEGV (Segmentation fault)" or "exited with status 1". For free(). */
char *process_describe(int status);

/* The child's resident bytes, or 0 if they are not known. */
size_t process_memory(pid_t child);

/* Whether this process has more than one thread, or that cannot be told. */
bool process_has_threads(void);

/* Moves a descriptor out of the way of a game that closes or reuses low ones, and returns it. */
int process_shelter(int descriptor);

/* Zeroed memory that is shared with children, for munmap(). */
void *process_share(size_t bytes);

/* The same, and `*file` is a descriptor by which another program can map it. */
void *process_share_file(size_t bytes, int *file);

/* The cores that this process may use. */
unsigned process_cores(void);

enum { EXIT_GAVE_UP = 2 };

/* Ends the process with that status, saying that `action` failed and why, from errno. */
_Noreturn void process_give_up(const char *action);
