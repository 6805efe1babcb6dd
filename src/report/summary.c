#include "report/summary.h"

#include <string.h>

#include "base/number.h"
#include "report/causes.h"
#include "result/json.h"

enum { MOST_CAUSES = 12, MOST_NAMED = 6 };

static void add_levels(text *line, const json_t *levels) {
    size_t count = json_array_size(levels);
    for (size_t i = 0; count > 1 && i < count && i < MOST_NAMED; i++)
        text_printf(line, "%s%s", i ? ", " : " (", json_string_value(json_array_get(levels, i)));
    if (count > MOST_NAMED) text_printf(line, " and %zu more", count - MOST_NAMED);
    if (count > 1) text_printf(line, ")");
}

/* The option that may settle what is unknown. */
static void add_remedy(text *line, const report *out, const json_t *cause) {
    const char *label = json_text_at(cause, "label");
    if (strcmp(label, LABEL_BUDGET) == 0) text_printf(line, "; raise --budget");
    if (strcmp(label, LABEL_TIME) != 0) return;
    text_printf(line, "; raise --time-limit");
    if (out->session && out->session->project.time_limit > 0)
        text_printf(line, " from %s s", number_exact(out->session->project.time_limit).digits);
}

/* A survivor that nobody named passes, so the tally alone would hide it. */
static void add_mutants(const results *list, string_list *lines) {
    size_t mutants = 0, caught = 0, survived = 0;
    text names = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct result *one = list->items[i];
        const char *name = json_text_at(one->details, "mutant");
        mutants += strcmp(one->check, "mutate") == 0;
        caught += name && strcmp(one->kind, "caught") == 0;
        if (name && strcmp(one->kind, "survived") == 0 && survived++ < MOST_NAMED)
            text_printf(&names, "%s%s", names.count ? ", " : "; survived: ", name);
    }
    if (survived > MOST_NAMED) text_printf(&names, " and %zu more", survived - MOST_NAMED);
    if (mutants)
        LIST_PUSH(lines, string_format("%zu of %zu mutant%s caught%s", caught, mutants,
                                       mutants == 1 ? "" : "s", survived ? names.items : ""));
    LIST_FREE(&names);
}

string_list summary_lines(const report *out) {
    string_list lines = {0};
    const json_t *answers = json_object_get(out->document, "answers"),
                 *causes = json_object_get(out->document, "causes");
    for (size_t i = 0; i < json_array_size(answers); i++)
        string_list_add(&lines, json_text_at(json_array_get(answers, i), "message"));
    add_mutants(&out->results, &lines);
    size_t count = json_array_size(causes);
    for (size_t i = 0; i < count && i < MOST_CAUSES; i++) {
        const json_t *cause = json_array_get(causes, i);
        text line = {0};
        text_printf(&line, "%s", json_text_at(cause, "message"));
        /* With one cause, its levels are simply those that did not pass. */
        if (count > 1) add_levels(&line, json_object_get(cause, "levels"));
        add_remedy(&line, out, cause);
        LIST_PUSH(&lines, text_take(&line));
    }
    if (count > MOST_CAUSES)
        LIST_PUSH(&lines, string_format("%zu more causes are in " HTML_FILE, count - MOST_CAUSES));
    return lines;
}

/* A guess made inside the game can turn a verdict, so even a brief run lists each, once. */
static void print_guesses(report *out) {
    string_list said = {0};
    for (size_t i = 0; i < out->results.count; i++) {
        const string_list *lines = &out->results.items[i]->approximated;
        for (char *const *line = lines->items; line < lines->items + lines->count; line++) {
            if (strstr(*line, SANDBOX_WORDS) != *line || string_list_find(&said, *line) >= 0)
                continue;
            string_list_add(&said, *line);
            terminal_say(&out->screen, "note: %s", *line);
        }
    }
    string_list_free(&said);
}

void summary_print(report *out, double seconds) {
    terminal *screen = &out->screen;
    if (!screen->verbose) print_guesses(out);
    if (screen->withheld) terminal_say(screen, "note: --verbose shows what was approximated");
    /* A sweep has led with its answers. */
    string_list lines =
        json_object_get(out->document, "factors") ? (string_list){0} : summary_lines(out);
    if (lines.count) terminal_say(screen, "%s", "");
    for (size_t i = 0; i < lines.count; i++) terminal_say(screen, "%s", lines.items[i]);
    string_list_free(&lines);
    char *counts = results_describe(&out->results);
    terminal_say(screen, "%s in %.*f s; see %s", counts, seconds < 1 ? 2 : 1, seconds, out->folder);
    free(counts);
}
