/* Reads the command line, and prints the help. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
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
        terminal_complain_more("%.*s", (int)strcspn(line, "\n"), line);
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

/* Reads on past a wrong flag, so that --out is known even then. The error is the first. */
static bool read_arguments(const command *chosen, char **next, char **end, command_options *options,
                           struct error *error) {
    bool flags_ended = false, ok = true;
    struct error later;
    while (next < end) {
        if (flags_ended || **next != '-' || !(*next)[1]) {
            string_list_add(&options->operands, *next++);
        } else if (strcmp(*next, "--") == 0) {
            flags_ended = true;
            next++;
        } else if (!read_flag(chosen, &next, end, options, ok ? error : &later)) {
            ok = false;
        }
    }
    if (!ok) return false;
    const string_list *operands = &options->operands;
    if (operands->count > chosen->most_operands)
        return FAIL(error, "unexpected \"%s\"; the usage is: foothold %s %s [OPTION]...",
                    operands->items[chosen->most_operands], chosen->name, chosen->operands);
    return operands->count >= chosen->least_operands ||
           FAIL(error, "%s needs %s", chosen->name, chosen->operands);
}

static bool writes_reports(const command *chosen) {
    for (const flag *const *each = chosen->flags; *each; each++)
        if (*each == &out_flag) return true;
    return false;
}

/* Whether the output folder, or its results.json, is among the shards to merge. */
static bool merges_in_place(const command *chosen, const command_options *options) {
    char *out = path_absolute(options->out);
    bool found = false;
    for (size_t i = 0; chosen == &merge_command && i < options->operands.count; i++) {
        char *operand = path_absolute(options->operands.items[i]), *folder = path_folder(operand);
        found |= strcmp(file_exists(operand) ? folder : operand, out) == 0;
        free(folder);
        free(operand);
    }
    free(out);
    return found;
}

/* Reads the arguments that follow the command's name, runs it, and returns the exit status. A
 * command that was `mistyped` is not run, but is a wrong call like any other. */
static int run_command(const command *chosen, bool mistyped, int count, char **arguments) {
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++)
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) {
            if (!mistyped) print_help(chosen);
            return STATUS_PASSED;
        }
    command_options options = {
        .jobs = process_cores(), .began = clock_seconds(), .out = DEFAULT_FOLDER};
    struct session session = {0};
    struct error error;
    bool ok = read_arguments(chosen, arguments, arguments + count, &options, &error) && !mistyped;
    /* A wrong call claims the folder too, so that it leaves no old pass there. */
    output_folder folder = {0};
    struct error later;
    if (writes_reports(chosen)) {
        options.folder = &folder;
        ok &= output_claim(&folder, options.out, merges_in_place(chosen, &options),
                           ok ? &error : &later);
    }
    int status = ok ? chosen->run(&options, &session, &error) : REFUSED;
    output_release(&folder);
    session_free(&session);
    session_options_free(&options.session);
    string_list_free(&options.operands);
    factors_free(&options.varied);
    return status == REFUSED && !mistyped ? refuse(&error) : status;
}

/* The command of that name, or else the nearest, or NULL. Sets the error unless it is exact. */
static const command *find_command(const char *name, struct error *error) {
    const char *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        names[i] = commands[i]->name;
        if (strcmp(name, names[i]) == 0) return commands[i];
    }
    suggest_unknown(error, "command", name, names, COUNT_OF(names));
    const char *nearest = suggest_nearest(name, names, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (nearest == names[i]) return commands[i];
    return NULL;
}

static int dispatch(int count, char **arguments) {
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
    const char *name = help ? arguments[2] : first;
    const command *chosen = find_command(name, &error);
    if (!chosen) return refuse(&error);
    bool mistyped = strcmp(chosen->name, name) != 0;
    int status = help ? STATUS_PASSED : run_command(chosen, mistyped, count - 2, arguments + 2);
    if (mistyped) return refuse(&error);
    if (help) print_help(chosen);
    return status;
}

static void ignore_signal(int number) {
    (void)number;
}

int main(int count, char **arguments) {
    /* `foothold check | head` must still write its results, and a write past `ulimit -f` must fail
     * like any other. A handler, unlike SIG_IGN, does not pass to the programs that a game runs. */
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
    /* The next file to be opened would take the place of a closed stream, and get our output. This
     * holds the place, and still fails each write. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0) return STATUS_WRONG_CALL;
    int status = dispatch(count, arguments);
    struct error error;
    return terminal_finish(&error) ? status : refuse(&error);
}
