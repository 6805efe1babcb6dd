/* foothold init */
#include <string.h>
#include <strings.h>

#include "cli/command.h"
#include "init/estimate.h"

static bool read_language(const char *typed, void *field, struct error *error) {
    bool c = !strcasecmp(typed, "c") || !strcasecmp(typed, "c++");
    bool js = !strcasecmp(typed, "js") || !strcasecmp(typed, "javascript");
    *(init_language *)field = c ? INIT_C : INIT_JAVASCRIPT;
    return c || js || FAIL(error, "\"%s\" is neither c, for C and C++, nor js", typed);
}

static const flag language_flag = {"--language", "NAME",
                                   "Use c (also for C++) or js (default: the game's, or else c)",
                                   read_language, OPTION(language)};

static const flag estimate_flag = {
    "--estimate", NULL, "Write nothing; measure the game, and say what a check will cost",
    flag_read_switch, OPTION(estimate)};

/* The lines hold file names, so control characters are escaped. */
static void print_lines(const char *indent, const char *lines) {
    terminal screen = terminal_open();
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        terminal_say(&screen, "%s%.*s", indent, (int)(end - lines), lines);
}

/* For free(), or NULL. */
static char *estimate(command_options *options, struct session *session, struct error *error) {
    game_rate rate;
    options->session.fresh = true;
    return session_open(&options->session, session, error) && rate_measure(session, &rate, error)
               ? estimate_describe(session, rate, options->jobs)
               : NULL;
}

static void print_plan(const init_plan *plan, const char *folder, const char *costs) {
    text summary = {0}, steps = {0};
    text_printf(&summary, "Wrote %s:", plan->what);
    for (size_t i = 0; i < plan->files.count; i++)
        text_printf(&summary, "%s %s", i ? "," : "", plan->files.items[i].name);
    text_printf(&summary, "\n\n%s%sNext:\n", costs ? costs : "", costs ? "\n" : "");
    if (strcmp(folder, ".") != 0) {
        text_printf(&steps, "cd %s", *folder == '-' ? "./" : "");
        text_add_shell_word(&steps, folder);
        text_printf(&steps, "\n");
    }
    text_printf(&steps, "%s", plan->steps);
    print_lines("", summary.items);
    print_lines("  ", steps.items);
    LIST_FREE(&steps);
    LIST_FREE(&summary);
}

static int run(command_options *options, struct session *session, struct error *error) {
    const string_list *operands = &options->operands;
    const char *folder = operands->count && *operands->items[0] ? operands->items[0] : ".";
    options->session.target = folder;
    if (options->estimate) {
        char *costs = estimate(options, session, error);
        if (!costs) return REFUSED;
        print_lines("", costs);
        free(costs);
        return STATUS_PASSED;
    }
    init_plan plan;
    bool ok = init_plan_make(folder, options->language, &plan, error) &&
              init_plan_write(&plan, folder, error);
    /* The files are written, whatever comes of this. A check would give the same error. */
    struct error ignored;
    char *costs = ok && plan.runs ? estimate(options, session, &ignored) : NULL;
    if (ok) print_plan(&plan, folder, costs);
    free(costs);
    init_plan_free(&plan);
    return ok ? STATUS_PASSED : REFUSED;
}

const command init_command = {
    .name = "init",
    .operands = "[DIR]",
    .most_operands = 1,
    .summary = "Write a starter game, or a config and an adapter beside your own.",
    .flags = (const flag *const[]){&language_flag, &estimate_flag, NULL},
    .examples =
        (const char *const[]){"A small game that passes, to build on",
                              "foothold init my-game --language js", "In the folder of your game",
                              "foothold init", "Once the game runs: how long will a check take?",
                              "foothold init --estimate", NULL},
    .run = run};
