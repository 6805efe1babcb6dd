/* JUnit XML, which most CI systems show: a suite for each check, and a case for each result. */
#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "report/report.h"
#include "report/words.h"

/* XML has no way to hold U+FFFE and U+FFFF, so they become U+FFFD. */
static void add_escaped(text *out, const char *string) {
    size_t first = out->count;
    text_add_escaped(out, string, "<>&\"'", ESCAPE_ENTITY);
    for (char *c = out->items + first; (c = strstr(c, "\xEF\xBF")); c += 2)
        if (c[2] == '\xBE' || c[2] == '\xBF') c[2] = '\xBD';
}

static void add_attribute(text *out, const char *name, const char *value) {
    text_printf(out, " %s=\"", name);
    add_escaped(out, value);
    text_printf(out, "\"");
}

/* Names that a reader of the XML cannot tell apart have the same key. */
static uint64_t key_of(const char *name) {
    text escaped = {0};
    text_add(&escaped, "", 0);
    add_escaped(&escaped, name);
    uint64_t key = hash_bytes(escaped.items, escaped.count);
    LIST_FREE(&escaped);
    return key;
}

/* A different name for each result of one check: GitLab keeps only the first case of a name. CI
 * systems also follow a case from run to run by its name, so none holds a message or a place. The
 * first result about something has its plain title, whether it passes or not, and each further one
 * adds its kind. */
static string_list name_cases(const results *suite) {
    string_list names = {0};
    table titles = {0}, spellings = {0}, taken = {0};
    for (size_t i = 0; i < suite->count; i++) {
        char *title = result_title(suite->items[i]);
        LIST_PUSH(&names, title);
        if (table_add(&titles, hash_string(title))) ++*table_put(&spellings, key_of(title), NULL);
    }
    for (size_t i = 0; i < suite->count; i++) {
        char *title = names.items[i];
        /* Titles that differ only in what XML cannot hold are told apart by a hash. */
        if (*table_find(&spellings, key_of(title)) > 1) {
            names.items[i] = string_format("%s +%06" PRIx64, title, hash_string(title) >> 40);
            free(title);
        }
    }
    LIST(size_t) repeated = {0};
    for (size_t i = 0; i < suite->count; i++)
        if (!table_add(&taken, key_of(names.items[i]))) LIST_PUSH(&repeated, i);
    for (size_t i = 0; i < repeated.count; i++) {
        char **name = &names.items[repeated.items[i]], *title = *name;
        const char *kind = suite->items[repeated.items[i]]->kind;
        *name = string_format("%s (%s)", title, kind);
        for (unsigned number = 2; !table_add(&taken, key_of(*name)); number++) {
            free(*name);
            *name = string_format("%s (%s %u)", title, kind, number);
        }
        free(title);
    }
    LIST_FREE(&repeated);
    table_free(&taken);
    table_free(&spellings);
    table_free(&titles);
    return names;
}

/* An unknown is an error, so that no dashboard shows it as green. */
static void add_case(text *out, const struct result *result, const char *name, const char *game,
                     const char *folder) {
    static const char *const elements[OUTCOMES] = {[OUTCOME_UNKNOWN] = "error",
                                                   [OUTCOME_PASS] = "system-out",
                                                   [OUTCOME_FAIL] = "failure",
                                                   [OUTCOME_SKIPPED] = "skipped"};
    char *class = string_format("%s.%s", game, result->check);
    text_printf(out, "    <testcase");
    add_attribute(out, "classname", class);
    add_attribute(out, "name", name);
    text_printf(out, " time=\"%.3f\">\n      <%s", result->seconds, elements[result->outcome]);
    if (result->outcome != OUTCOME_PASS) add_attribute(out, "message", result->message);
    if (result_is_finding(result)) add_attribute(out, "type", result->kind);
    text_printf(out, ">");
    string_list lines = result_lines(result, folder);
    for (size_t i = 0; i < lines.count; i++) {
        if (i) text_printf(out, "\n");
        add_escaped(out, lines.items[i]);
    }
    text_printf(out, "</%s>\n    </testcase>\n", elements[result->outcome]);
    string_list_free(&lines);
    free(class);
}

static void open_counted(text *out, const char *element, const char *name, const results *list) {
    tally counted = tally_of(list);
    double seconds = 0;
    for (size_t i = 0; i < list->count; i++) seconds += list->items[i]->seconds;
    text_printf(out, "%s", element);
    add_attribute(out, "name", name);
    text_printf(out,
                " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
                list->count, counted.count[OUTCOME_FAIL], counted.count[OUTCOME_UNKNOWN],
                counted.count[OUTCOME_SKIPPED], seconds);
}

void junit_report(report *out) {
    text file = {0};
    text_printf(&file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_counted(&file, "<testsuites", report_game_name(out), &out->results);
    const results *all = &out->results;
    string_list written = {0};
    for (size_t first = 0; first < all->count; first++) {
        const char *check_name = all->items[first]->check;
        if (string_list_find(&written, check_name) >= 0) continue;
        string_list_add(&written, check_name);
        results own = {0};
        for (size_t i = first; i < all->count; i++)
            if (strcmp(all->items[i]->check, check_name) == 0) LIST_PUSH(&own, all->items[i]);
        open_counted(&file, "  <testsuite", check_name, &own);
        string_list names = name_cases(&own);
        for (size_t i = 0; i < own.count; i++)
            add_case(&file, own.items[i], names.items[i], report_game_name(out), out->folder);
        text_printf(&file, "  </testsuite>\n");
        string_list_free(&names);
        LIST_FREE(&own);
    }
    text_printf(&file, "</testsuites>\n");
    report_write(out, JUNIT_FILE, file.items, file.count);
    string_list_free(&written);
    LIST_FREE(&file);
}
