/* Under GitHub Actions, findings also become annotations and a job summary. No result changes. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "report/report.h"
#include "report/words.h"

/* GitHub shows fewer annotations than this, and refuses a summary of over a megabyte. */
enum { MOST_ANNOTATIONS = 50, MOST_ROWS = 200 };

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

static void annotate(report *out, const struct result *result) {
    char *file = file_of(out, result), *title = result_title(result);
    text line = {0};
    text_printf(&line, "::%s ", result->outcome == OUTCOME_FAIL ? "error" : "warning");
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
    string_list lines = result_lines(result, out->folder);
    for (size_t i = 0; i < lines.count; i++) {
        if (i) text_printf(&line, "%%0A");
        text_add_escaped(&line, lines.items[i], "%", ESCAPE_PERCENT);
    }
    puts(line.items);
    string_list_free(&lines);
    LIST_FREE(&line);
    free(title);
    free(file);
}

/* Entities stay text in Markdown, whatever surrounds them. */
static void add_markdown(text *out, const char *string) {
    text_add_escaped(out, string, "\\`*_[]<>&|~#$@!:", ESCAPE_ENTITY);
}

static void add_row(text *page, const struct result *result, const char *folder) {
    char *title = result_title(result);
    text_printf(page, "| %s | ", outcome_name(result->outcome));
    add_markdown(page, result->check);
    text_printf(page, " | ");
    add_markdown(page, title);
    string_list lines = result_lines(result, folder);
    for (size_t i = 0; i < lines.count; i++) {
        if (i && lines.items[i][0] == '~') continue;
        text_printf(page, i ? "<br>" : " | ");
        add_markdown(page, lines.items[i]);
    }
    text_printf(page, " |\n");
    string_list_free(&lines);
    free(title);
}

/* The file is GitHub's, and other steps add to it, so this appends. */
static void summarize(report *out, const char *path) {
    char *counts = results_describe(&out->results);
    text page = {0};
    text_printf(&page, "\n### Foothold: ");
    add_markdown(&page, report_game_name(out));
    text_printf(&page, "\n\n%s\n\n", counts);
    size_t rows = 0;
    for (size_t i = 0; i < out->results.count; i++) {
        if (!result_is_finding(out->results.items[i]) || ++rows > MOST_ROWS) continue;
        if (rows == 1)
            text_printf(&page, "| Outcome | Check | Where | Finding |\n|---|---|---|---|\n");
        add_row(&page, out->results.items[i], out->folder);
    }
    if (rows > MOST_ROWS)
        text_printf(&page, "\nThere are %zu more in " RESULTS_FILE ".\n", rows - MOST_ROWS);
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0 || !file_write_all(file, page.items, page.count))
        terminal_complain(&out->screen, "%s: %s", path, strerror(errno));
    if (file >= 0) close(file);
    LIST_FREE(&page);
    free(counts);
}

void github_report(report *out) {
    const char *actions = getenv("GITHUB_ACTIONS"), *summary = getenv("GITHUB_STEP_SUMMARY");
    size_t left = actions && strcmp(actions, "true") == 0 ? MOST_ANNOTATIONS : 0;
    for (size_t i = 0; i < out->results.count && left; i++) {
        if (!result_is_finding(out->results.items[i])) continue;
        annotate(out, out->results.items[i]);
        left--;
    }
    if (summary && *summary) summarize(out, summary);
}
