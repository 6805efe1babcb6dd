/* A command of the program: its flags as a table, from which both the parser and the help work. */
#pragma once

#include "cli/options.h"

typedef struct command {
    const char *name;
    const char *operands; /* as the help shows them */
    size_t least_operands, most_operands;
    const char *summary;
    const flag *const *flags;    /* NULL-ended */
    const char *const *examples; /* NULL-ended; each is a comment and then a command line */

    /* Returns the exit status, or REFUSE(...). `session` is zeroed, for a command that opens a
     * game, and is released afterwards. */
    int (*run)(command_options *options, struct session *session, struct error *error);
} command;

/* For a wrong call, once `error` has been set. */
enum { REFUSED = -1 };
#define REFUSE(error, ...) (error_set((error), __VA_ARGS__), REFUSED)

extern const command check_command, replay_command, sweep_command, mutate_command, margins_command,
    merge_command, play_command, init_command;
