/* Under GitHub Actions, findings also become annotations and a job summary. No result changes. */
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "report/report.h"
#include "report/summary.h"
#include "report/words.h"
#include "result/json.h"

/* Of a step, GitHub keeps 10 annotations of each type, and no summary of over 1 MiB. Half of that
 * is left for the step's other commands. */
enum { MOST_ANNOTATIONS = 10, MOST_ROWS = 200, MOST_SUMMARY_BYTES = 512 * 1024 };

/* The level's file, or else the project's, from the top of the checkout; NULL if outside it. */
static char *file_of(const report *out, const struct result *result) {
    if (!out->session) return NULL;
    const char *workspace = getenv("GITHUB_WORKSPACE");
    char *top = path_absolute(workspace && *workspace ? workspace : ".");
    char *level = result->level ? path_join(out->session->project.folder, result->level) : NULL;
    char *absolute =
        path_absolute(level && file_exists(level) ? level : out->session->project.target);
    char *relative = path_relative(top, absolute);
    free(absolute);
    free(level);
    free(top);
    if (strncmp(relative, "../", 3) != 0) return relative;
    free(relative);
    return NULL;
}

/* A result's lines, and then the seeds that repeat it. For string_list_free. */
static string_list lines_of(const report *out, const seed_digest *told, size_t which) {
    string_list lines = result_lines(told->firsts.items[which], out->folder);
    char *others = seed_digest_others(told, which);
    if (others) LIST_PUSH(&lines, others);
    return lines;
}

static void annotate(report *out, const seed_digest *told, size_t which) {
    const struct result *result = told->firsts.items[which];
    char *file = file_of(out, result), *title = result_title(result);
    text line = {0};
    text_printf(&line, "%s ", result->outcome == OUTCOME_FAIL ? "error" : "warning");
    if (file) {
        text_printf(&line, "file=");
        text_add_escaped(&line, file, "%:,", ESCAPE_PERCENT);
        text_printf(&line, ",");
    }
    text_printf(&line, "title=");
    text_add_escaped(&line, result->check, "%:,", ESCAPE_PERCENT);
    text_printf(&line, "%%3A ");
    text_add_escaped(&line, title, "%:,", ESCAPE_PERCENT);
    text_printf(&line, "::");
    string_list lines = lines_of(out, told, which);
    for (size_t i = 0; i < lines.count; i++) {
        if (i && lines.items[i][0] == '~' && !out->screen.verbose) continue;
        if (i) text_printf(&line, "%%0A");
        text_add_escaped(&line, lines.items[i], "%", ESCAPE_PERCENT);
    }
    terminal_command(&out->screen, line.items);
    string_list_free(&lines);
    LIST_FREE(&line);
    free(title);
    free(file);
}

/* Annotates up to `room` results with this outcome, and returns how many are left out. So that one
 * fault on many levels hides no other, the first of each kind goes first, then the first of each
 * other level, and then the rest. */
static size_t annotate_some(report *out, const seed_digest *told, outcome wanted, size_t room) {
    enum { NEW_KIND, NEW_LEVEL, ANY };
    const results *all = &told->firsts;
    bool *done = memory_new(all->count + 1, sizeof *done);
    table kinds = {0}, levels = {0};
    size_t left_out = tally_of(all).count[wanted];
    for (int round = NEW_KIND; round <= ANY; round++) {
        for (size_t i = 0; i < all->count && room; i++) {
            const struct result *one = all->items[i];
            if (one->outcome != wanted || done[i]) continue;
            bool new_kind =
                table_add(&kinds, hash_add_string(hash_add_string(0, one->check), one->kind));
            if (round == NEW_KIND && !new_kind) continue;
            bool new_level = table_add(&levels, hash_add_string(0, one->level));
            if (round == NEW_LEVEL && !new_level) continue;
            annotate(out, told, i);
            done[i] = true;
            room--;
            left_out--;
        }
    }
    table_free(&levels);
    table_free(&kinds);
    free(done);
    return left_out;
}

static void annotate_all(report *out, const seed_digest *told) {
    const json_t *warnings = json_object_get(out->document, "warnings");
    text line = {0};
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        text_printf(&line, "%s", i ? "%0A" : "warning title=Foothold::");
        text_add_escaped(&line, warning ? warning : "", "%", ESCAPE_PERCENT);
    }
    if (line.count) terminal_command(&out->screen, line.items);
    size_t failures = annotate_some(out, told, OUTCOME_FAIL, MOST_ANNOTATIONS);
    size_t unknowns =
        annotate_some(out, told, OUTCOME_UNKNOWN, MOST_ANNOTATIONS - (line.count ? 1 : 0));
    LIST_FREE(&line);
    if (!failures && !unknowns) return;
    text_printf(&line,
                "notice title=Foothold::Left out, as GitHub keeps %d annotations of each type: "
                "%zu more failed and %zu more unknown. See the job's summary or " RESULTS_FILE ".",
                MOST_ANNOTATIONS, failures, unknowns);
    terminal_command(&out->screen, line.items);
    LIST_FREE(&line);
}

/* Entities stay text in Markdown, whatever surrounds them. */
static void add_markdown(text *out, const char *string) {
    text_add_escaped(out, string, "\\`*_[]<>&|~#$@!:", ESCAPE_ENTITY);
}

static void add_row(text *page, const report *out, const seed_digest *told, size_t which) {
    const struct result *result = told->firsts.items[which];
    char *title = result_title(result);
    text_printf(page, "| %s | ",
                result_is_finding(result) ? outcome_name(result->outcome) : "note");
    add_markdown(page, result->check);
    text_printf(page, " | ");
    add_markdown(page, title);
    string_list lines = lines_of(out, told, which);
    for (size_t i = 0; i < lines.count; i++) {
        if (i && (lines.items[i][0] == '~' || note_is_cause(result, lines.items[i]))) continue;
        text_printf(page, i ? "<br>" : " | ");
        add_markdown(page, lines.items[i]);
    }
    text_printf(page, " |\n");
    string_list_free(&lines);
    free(title);
}

/* The file is GitHub's, and other steps add to it, so this appends. */
static void summarize(report *out, const seed_digest *told, const char *path) {
    char *counts = results_describe(&out->results);
    text page = {0};
    text_printf(&page, "\n### Foothold: ");
    add_markdown(&page, report_game_name(out));
    text_printf(&page, "\n\n");
    string_list causes = summary_lines(out);
    for (size_t i = 0; i < causes.count; i++) {
        text_printf(&page, "#### ");
        add_markdown(&page, causes.items[i]);
        text_printf(&page, "\n\n");
    }
    string_list_free(&causes);
    text_printf(&page, "%s\n\n", counts);
    const json_t *warnings = json_object_get(out->document, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const char *warning = json_string_value(json_array_get(warnings, i));
        text_printf(&page, "Warning: ");
        add_markdown(&page, warning ? warning : "");
        text_printf(&page, "\n\n");
    }
    string_list seeds = seeds_lines(json_object_get(out->document, "seeds"));
    for (size_t i = 0; i < seeds.count; i++) {
        int indent = (int)strspn(seeds.items[i], " ");
        text_printf(&page, "%*s- ", indent, "");
        add_markdown(&page, seeds.items[i] + indent);
        text_printf(&page, i + 1 < seeds.count ? "\n" : "\n\n");
    }
    string_list_free(&seeds);
    size_t rows = 0, left_out = 0;
    for (size_t i = 0; i < told->firsts.count; i++) {
        if (!result_is_remarkable(told->firsts.items[i])) continue;
        if (rows == MOST_ROWS || page.count > MOST_SUMMARY_BYTES) {
            left_out++;
            continue;
        }
        if (!rows++)
            text_printf(&page, "| Outcome | Check | Where | Finding |\n|---|---|---|---|\n");
        add_row(&page, out, told, i);
    }
    if (left_out) text_printf(&page, "\nThere are %zu more in " RESULTS_FILE ".\n", left_out);
    struct error error;
    if (!file_append(path, page.items, page.count, &error)) report_fail(out, &error);
    LIST_FREE(&page);
    free(counts);
}

void github_report(report *out) {
    const char *actions = getenv("GITHUB_ACTIONS"), *summary = getenv("GITHUB_STEP_SUMMARY");
    seed_digest told = seed_digest_of(&out->results);
    if (actions && strcmp(actions, "true") == 0) annotate_all(out, &told);
    if (summary && *summary) summarize(out, &told, summary);
    seed_digest_free(&told);
}
