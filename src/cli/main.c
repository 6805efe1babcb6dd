/* Reads the command line, and prints the help. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/command.h"
#include "run/process.h"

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

enum { FLAG_COLUMN = 24 };

static void print_help(const command *chosen) {
    printf("%s\n\nUsage: foothold %s %s%s[OPTION]...\n\n", chosen->summary, chosen->name,
           chosen->operands, *chosen->operands ? " " : "");
    for (const flag *const *each = chosen->flags; *each; each++) {
        int width = printf("  %s %s", (*each)->name, (*each)->value ? (*each)->value : "");
        printf("%*s%s\n", width < FLAG_COLUMN ? FLAG_COLUMN - width : 1, "", (*each)->help);
    }
    printf("\nExamples:\n");
    for (const char *const *line = chosen->examples; *line; line += 2)
        printf("  # %s\n  %s\n", line[0], line[1]);
}

/* Prints the message as an error, and returns the status for a wrong call. */
static int refuse(const struct error *error) {
    terminal screen = terminal_open();
    /* Indented lines are a stack trace. Any other line break is in a name, and is escaped. */
    const char *line = error->message, *end = strstr(line, "\n  ");
    terminal_complain(&screen, "%.*s", (int)(end ? (size_t)(end - line) : strlen(line)), line);
    while (end) {
        line = end + 1;
        end = strstr(line, "\n  ");
        char *raw = string_format("%.*s", (int)strcspn(line, "\n"), line),
             *shown = string_printable(raw);
        fprintf(stderr, "%s\n", shown);
        free(shown);
        free(raw);
    }
    return STATUS_WRONG_CALL;
}

static const flag *find_flag(const command *chosen, const char *name, struct error *error) {
    LIST(const char *) names = {0};
    const flag *const *each = chosen->flags;
    for (; *each && strcmp((*each)->name, name) != 0; each++) LIST_PUSH(&names, (*each)->name);
    if (!*each) suggest_unknown(error, "option", name, names.items, names.count);
    LIST_FREE(&names);
    return *each;
}

/* Reads --name, --name VALUE or --name=VALUE, and moves `*next` past it. */
static bool read_flag(const command *chosen, char ***next, char **end, void *options,
                      struct error *error) {
    const char *typed = *(*next)++, *value = strchr(typed, '=');
    char *name = string_format("%.*s", (int)strcspn(typed, "="), typed);
    const flag *found = find_flag(chosen, name, error);
    free(name);
    if (!found) return false;
    if (value && !found->value) return FAIL(error, "%s takes no value", found->name);
    if (value) {
        value++;
    } else if (found->value) {
        bool missing = *next == end || strncmp(**next, "--", 2) == 0;
        value = missing ? "" : *(*next)++;
    }
    if (found->value && !*value)
        return FAIL(error, "%s needs a value: %s", found->name, found->value);
    return found->read(value, (char *)options + found->offset, error) ||
           FAIL(error, "%s: %s", found->name, error->message);
}

static bool read_arguments(const command *chosen, char **next, char **end, command_options *options,
                           struct error *error) {
    bool flags_ended = false;
    while (next < end) {
        if (flags_ended || **next != '-' || !(*next)[1]) {
            string_list_add(&options->operands, *next++);
        } else if (strcmp(*next, "--") == 0) {
            flags_ended = true;
            next++;
        } else if (!read_flag(chosen, &next, end, options, error)) {
            return false;
        }
    }
    const string_list *operands = &options->operands;
    if (operands->count > chosen->most_operands)
        return FAIL(error, "unexpected \"%s\"; the usage is: foothold %s %s [OPTION]...",
                    operands->items[chosen->most_operands], chosen->name, chosen->operands);
    return operands->count >= chosen->least_operands ||
           FAIL(error, "%s needs %s", chosen->name, chosen->operands);
}

/* Reads the arguments that follow the command's name, runs it, and returns the exit status. */
static int run_command(const command *chosen, int count, char **arguments) {
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++)
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) {
            print_help(chosen);
            return STATUS_PASSED;
        }
    command_options options = {.jobs = process_cores(), .out = "foothold-out"};
    struct session session = {0};
    struct error error;
    int status = read_arguments(chosen, arguments, arguments + count, &options, &error)
                     ? chosen->run(&options, &session, &error)
                     : REFUSED;
    session_free(&session);
    session_options_free(&options.session);
    string_list_free(&options.operands);
    string_list_free(&options.params);
    factors_free(&options.varied);
    return status == REFUSED ? refuse(&error) : status;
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
    if (!chosen) return refuse(&error);
    if (!help) return run_command(chosen, count - 2, arguments + 2);
    print_help(chosen);
    return STATUS_PASSED;
}
