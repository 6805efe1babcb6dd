#include "report/terminal.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hash.h"
#include "base/number.h"
#include "base/path.h"
#include "report/words.h"
#include "result/json.h"

enum { STATUS_WIDTH = 7, CHECK_WIDTH = 8, WIDEST_LEVEL = 40, USUAL_COLUMNS = 80 };

static const double progress_seconds = 10;

/* Of the lines under a result. */
#define INDENT "          "

terminal terminal_open(void) {
    const char *no_color = getenv("NO_COLOR"), *kind = getenv("TERM");
    bool live = isatty(STDOUT_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    return (terminal){
        .live = live, .color = live && !(no_color && *no_color), .progress_at = clock_seconds()};
}

void terminal_close(terminal *screen) {
    table_free(&screen->said);
}

void terminal_fit_level(terminal *screen, const char *level) {
    char *shown = string_printable(level);
    size_t width = string_width(shown);
    if (width > screen->level_width && width <= WIDEST_LEVEL) screen->level_width = width;
    free(shown);
}

static void clear_progress(terminal *screen) {
    if (screen->progress_shown) fputs("\r\033[K", stdout);
    screen->progress_shown = false;
}

/* GitHub's runner passes over Unicode's spaces and invisible characters when it looks for a
 * command. Rather than list those, this passes over all that is not ASCII. */
static const char *next_ascii(const char *at) {
    while (*at & 0x80) at++;
    return at;
}

/* Whether the character at `at` is what makes a CI command of `line`, whose text begins at `first`.
 */
static bool makes_command(const char *line, const char *first, const char *at) {
    /* GitHub's "::error::" */
    if (at == first && *at == ':' && *next_ascii(at + 1) == ':') return true;
    /* "##[error]" for GitHub, "##vso[" for Azure and "##teamcity[", all anywhere in a line */
    if (*at == '#' && *next_ascii(at + 1) == '#') {
        const char *end = next_ascii(at + 1) + 1;
        while (isalpha((unsigned char)*end) || (*end & 0x80)) end++;
        return *end == '[';
    }
    /* Buildkite's groups, and the sections of GitLab and Travis */
    static const char *const groups[] = {"--- ", "+++ ", "~~~ ", "^^^ "};
    static const char *const sections[] = {"section_start", "section_end", "travis_fold"};
    for (size_t i = 0; at == line && i < COUNT_OF(groups); i++)
        if (string_starts_with(at, groups[i])) return true;
    for (size_t i = 0; *at == ':' && i < COUNT_OF(sections); i++) {
        size_t length = strlen(sections[i]);
        if ((size_t)(at - line) >= length && strncmp(at - length, sections[i], length) == 0)
            return true;
    }
    return false;
}

/* One line that commands neither a terminal nor a CI system. For free(). */
static char *inert(const char *raw) {
    char *line = string_printable(raw);
    const char *first = line;
    while (*first == ' ' || (*first & 0x80)) first++;
    text shown = {0};
    for (const char *at = line; *at; at++) {
        if (makes_command(line, first, at)) {
            text_printf(&shown, "\\x%02X", *at);
        } else if (strncmp(at, "\u2028", 3) == 0 || strncmp(at, "\u2029", 3) == 0) {
            /* Some readers of logs end a line at these. */
            text_printf(&shown, at[2] == '\xA8' ? "\\u2028" : "\\u2029");
            at += 2;
        } else {
            text_add(&shown, at, 1);
        }
    }
    free(line);
    return text_take(&shown);
}

__attribute__((format(printf, 1, 0))) static char *printable(const char *format,
                                                             va_list arguments) {
    char *raw = string_vformat(format, arguments), *shown = inert(raw);
    free(raw);
    return shown;
}

/* Why standard output first failed, as an errno; or 0. */
static int output_failure;

/* Takes `line`. */
static void put_line(FILE *stream, char *line) {
    bool written = fprintf(stream, "%s\n", line) >= 0 && fflush(stream) == 0;
    if (!written && stream == stdout && !output_failure) output_failure = errno;
    free(line);
}

bool terminal_finish(struct error *error) {
    if (fflush(stdout) != 0 && !output_failure) output_failure = errno;
    if (!output_failure || output_failure == EPIPE) return true;
    return FAIL(error, "standard output: cannot write: %s", strerror(output_failure));
}

void terminal_command(terminal *screen, const char *command) {
    clear_progress(screen);
    fputs("::", stdout);
    put_line(stdout, inert(command));
}

void terminal_say(terminal *screen, const char *format, ...) {
    clear_progress(screen);
    va_list arguments;
    va_start(arguments, format);
    put_line(stdout, printable(format, arguments));
    va_end(arguments);
}

void terminal_complain(terminal *screen, const char *format, ...) {
    clear_progress(screen);
    fflush(stdout);
    fputs("foothold: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    put_line(stderr, printable(format, arguments));
    va_end(arguments);
}

void terminal_complain_more(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_line(stderr, printable(format, arguments));
    va_end(arguments);
}

bool terminal_progress_is_due(terminal *screen, double now) {
    if (!screen->live && now - screen->progress_at < progress_seconds) return false;
    screen->progress_at = now;
    return true;
}

void terminal_progress(terminal *screen, const char *status) {
    if (!screen->live) {
        terminal_say(screen, "%*s %s", STATUS_WIDTH, "...", status);
        return;
    }
    char *line = inert(status);
    /* A line that wrapped could not be replaced. */
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    size_t length = strlen(line), most = (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1u;
    if (length > most) length = most;
    while (length && (line[length] & 0xC0) == 0x80) length--;
    printf("\r%.*s\033[K", (int)length, line);
    fflush(stdout);
    screen->progress_shown = true;
    free(line);
}

/* A dash stands for a figure that there is none of. */
static number_text figure_at(const json_t *row, const char *key, int decimals, const char *unit) {
    const json_t *value = json_object_get(row, key);
    number_text shown = {"-"};
    if (json_is_number(value))
        snprintf(shown.digits, sizeof shown.digits, "%.*f%s", decimals, json_number_value(value),
                 unit);
    return shown;
}

/* Levels share a loop, so their tables say much the same: one is shown, and one more if a later
 * level is the first to fail. */
static void say_displays(terminal *screen, const struct result *result) {
    const json_t *rows = json_object_get(result->details, "displays");
    if (!rows || screen->displays_shown[OUTCOME_FAIL] || screen->displays_shown[result->outcome])
        return;
    if (!screen->verbose && !result_is_finding(result)) return;
    screen->displays_shown[result->outcome] = true;
#define DISPLAY_ROW INDENT "%-21s %8s %12s %14s %11s  %s"
    terminal_say(screen, DISPLAY_ROW, "display", "ticks/s", "drift/frame", "leaves bounds",
                 "bytes/tick", "found");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        const char *name = json_text_at(row, "display");
        const char *found = json_text_at(row, "found");
        terminal_say(screen, DISPLAY_ROW, name ? name : "",
                     figure_at(row, "ticks_per_second", 1, "").digits,
                     figure_at(row, "drift_per_frame", 2, "").digits,
                     figure_at(row, "seconds_to_leave_bounds", 2, " s").digits,
                     figure_at(row, "bytes_per_tick", 1, "").digits, found ? found : "-");
    }
#undef DISPLAY_ROW
}

/* Under a finding, a note with no figure in it is advice, and the same for every level. But a
 * crash's notes are the game's own words. */
static bool is_advice(const struct result *result, const char *note) {
    if (strstr(note, BLAME_WORDS) == note) return true;
    return result_is_finding(result) && !strpbrk(note, "0123456789") &&
           strcmp(result->kind, "crash") != 0;
}

static void say_notes(terminal *screen, const struct result *result) {
    for (size_t i = 0; i < result->notes.count; i++) {
        const char *note = result->notes.items[i];
        bool repeated = is_advice(result, note) && !table_add(&screen->said, hash_string(note));
        if (screen->verbose || !(repeated || note_is_cause(result, note)))
            terminal_say(screen, INDENT "%s", note);
    }
}

void terminal_result(terminal *screen, const struct result *result, const char *folder) {
    static const char *const words[OUTCOMES] = {"UNKNOWN", "PASS", "FAIL", "SKIPPED"};
    static const char *const colors[OUTCOMES] = {"\033[1;33m", "\033[1;32m", "\033[1;31m",
                                                 "\033[2m"};
    clear_progress(screen);
    printf("%s%*s%s ", screen->color ? colors[result->outcome] : "", STATUS_WIDTH,
           words[result->outcome], screen->color ? "\033[0m" : "");
    char *place = result_level_and_seed(result), *level = string_printable(place);
    free(place);
    size_t width = string_width(level);
    int padding = width < screen->level_width ? (int)(screen->level_width - width) : 0;
    terminal_say(screen, "%-*s %s%*s  %s", CHECK_WIDTH, result->check, level, padding, "",
                 result->message);
    free(level);
    say_notes(screen, result);
    say_displays(screen, result);
    for (size_t i = 0; screen->verbose && i < result->approximated.count; i++)
        terminal_say(screen, INDENT "~ %s", result->approximated.items[i]);
    screen->withheld |= !screen->verbose && result->approximated.count && result_is_finding(result);
    if (result->outcome == OUTCOME_PASS && !result_is_remarkable(result)) return;
    const char *log = json_text_at(result->details, "log");
    if (log) {
        char *path = path_join(folder, log);
        terminal_say(screen, INDENT "what the game printed is in %s", path);
        free(path);
    }
    if (!result->replay_path) return;
    char *command = result_replay_command(result, folder);
    terminal_say(screen, INDENT "$ %s", command);
    free(command);
}
