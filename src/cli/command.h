/* A command of the program: its flags as a table, from which both the parser and the help work. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/common.h"

typedef struct command {
    const char *name;
    const char *operands; /* as the help shows them */
    size_t least_operands, most_operands;
    const char *summary;
    const flag *const *flags;    /* NULL-ended */
    const char *const *examples; /* NULL-ended; each is a comment and then a command line */

    /* The flags fill in a zeroed struct of this size, whose first member is a common_options. */
    size_t options_size;

    /* Returns the exit status. To refuse the call, it sets `error` and returns REFUSED. */
    int (*run)(void *options, struct error *error);

    /* Optional: releases what the command's own flags allocated. */
    void (*release)(void *options);
} command;

enum { REFUSED = -1 };

/* Reads the arguments that follow the command's name, runs it, and returns the exit status. */
int command_run(const command *chosen, int count, char **arguments);

void command_print_help(const command *chosen);

/* Prints the message as an error, and returns the status for a wrong call. */
int command_refuse(const struct error *error);

extern const command check_command;
extern const command replay_command;
extern const command sweep_command;
extern const command mutate_command;
extern const command margins_command;
extern const command merge_command;
extern const command play_command;
extern const command init_command;

#endif
