#include "report/terminal.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/number.h"
#include "base/path.h"
#include "report/words.h"
#include "result/json.h"

enum { STATUS_WIDTH = 7, CHECK_WIDTH = 8, WIDEST_LEVEL = 40, USUAL_COLUMNS = 80 };

/* Of the lines under a result. */
#define INDENT "          "

terminal terminal_open(void) {
    const char *no_color = getenv("NO_COLOR"), *kind = getenv("TERM");
    bool live = isatty(STDOUT_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    return (terminal){.live = live, .color = live && !(no_color && *no_color)};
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

__attribute__((format(printf, 1, 0))) static char *printable(const char *format,
                                                             va_list arguments) {
    char *raw = string_vformat(format, arguments), *shown = string_printable(raw);
    free(raw);
    return shown;
}

/* Takes `line`. */
static void put_line(FILE *stream, char *line) {
    fprintf(stream, "%s\n", line);
    fflush(stream);
    free(line);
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

void terminal_progress(terminal *screen, const char *format, ...) {
    if (!screen->live) return;
    va_list arguments;
    va_start(arguments, format);
    char *line = printable(format, arguments);
    va_end(arguments);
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

void terminal_result(terminal *screen, const struct result *result, const char *folder) {
    static const char *const words[OUTCOMES] = {"UNKNOWN", "PASS", "FAIL", "SKIPPED"};
    static const char *const colors[OUTCOMES] = {"\033[1;33m", "\033[1;32m", "\033[1;31m",
                                                 "\033[2m"};
    clear_progress(screen);
    printf("%s%*s%s ", screen->color ? colors[result->outcome] : "", STATUS_WIDTH,
           words[result->outcome], screen->color ? "\033[0m" : "");
    char *level = string_printable(result->level ? result->level : "");
    size_t width = string_width(level);
    int padding = width < screen->level_width ? (int)(screen->level_width - width) : 0;
    terminal_say(screen, "%-*s %s%*s  %s", CHECK_WIDTH, result->check, level, padding, "",
                 result->message);
    free(level);
    for (size_t i = 0; i < result->notes.count; i++)
        terminal_say(screen, INDENT "%s", result->notes.items[i]);
    say_displays(screen, result);
    if (result->outcome == OUTCOME_PASS) return;
    for (size_t i = 0; i < result->approximated.count; i++)
        terminal_say(screen, INDENT "~ %s", result->approximated.items[i]);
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
