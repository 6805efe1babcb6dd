#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/command.h"

static const command *const commands[] = {
    &check_command,   &replay_command, &sweep_command, &mutate_command,
    &margins_command, &merge_command,  &play_command,  &init_command,
};

static void print_usage(FILE *stream) {
    fprintf(stream, "Foothold plays a 2D game's real code and says whether its levels can still be "
                    "finished.\n\nUsage: foothold COMMAND [ARGUMENT]...\n\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    fprintf(stream,
            "\nA TARGET is a folder with a foothold.ini, such a file, or a game's .so file.\n"
            "Exit status: 0 all passed, 1 something failed, 2 wrong call, 3 something is unknown.\n"
            "\nExamples:\n  foothold check path/to/game\n  foothold check --help\n"
            "  foothold --version\n");
}

static const command *find_command(const char *name, struct error *error) {
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        names[i] = commands[i]->name;
        if (strcmp(name, names[i]) == 0) return commands[i];
    }
    suggest_unknown(error, "command", name, names, COUNT_OF(names));
    return NULL;
}

static void ignore_signal(int number) {
    (void)number;
}

int main(int count, char **arguments) {
    /* `foothold check | head` must still write its results. A handler, unlike SIG_IGN, does not
     * pass to the programs that a game runs. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
    if (count < 2) {
        print_usage(stderr);
        return STATUS_WRONG_CALL;
    }
    const char *first = arguments[1];
    if (strcmp(first, "--version") == 0) {
        puts("foothold " FOOTHOLD_VERSION);
        return STATUS_PASSED;
    }
    bool help = !strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help");
    if (help && count == 2) {
        print_usage(stdout);
        return STATUS_PASSED;
    }
    struct error error;
    const command *chosen = find_command(help ? arguments[2] : first, &error);
    if (!chosen) return command_refuse(&error);
    if (!help) return command_run(chosen, count - 2, arguments + 2);
    command_print_help(chosen);
    return STATUS_PASSED;
}
