#include "cli/command.h"

#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "run/process.h"

enum { FLAG_COLUMN = 24 };

void command_print_help(const command *chosen) {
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

int command_refuse(const struct error *error) {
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

int command_run(const command *chosen, int count, char **arguments) {
    for (int i = 0; i < count && strcmp(arguments[i], "--") != 0; i++)
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0) {
            command_print_help(chosen);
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
    return status == REFUSED ? command_refuse(&error) : status;
}
