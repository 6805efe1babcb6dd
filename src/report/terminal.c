#include "report/terminal.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/path.h"

enum { STATUS_WIDTH = 7, CHECK_WIDTH = 8, WIDEST_LEVEL = 40 };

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

void terminal_status(terminal *screen, outcome verdict, const char *format, ...) {
    static const char *const words[OUTCOMES] = {"UNKNOWN", "PASS", "FAIL", "SKIPPED"};
    static const char *const colors[OUTCOMES] = {"\033[1;33m", "\033[1;32m", "\033[1;31m",
                                                 "\033[2m"};
    clear_progress(screen);
    printf("%s%*s%s ", screen->color ? colors[verdict] : "", STATUS_WIDTH, words[verdict],
           screen->color ? "\033[0m" : "");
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
    size_t length = strlen(line), most = size.ws_col ? size.ws_col - 1u : 79;
    if (length > most) length = most;
    while (length && (line[length] & 0xC0) == 0x80) length--;
    printf("\r%.*s\033[K", (int)length, line);
    fflush(stdout);
    screen->progress_shown = true;
    free(line);
}

char *result_replay_command(const result *made, const char *folder) {
    char *path = path_join(folder, made->replay_path);
    text command = {0};
    text_printf(&command, "foothold replay %s", *path == '-' ? "-- " : "");
    text_add_shell_word(&command, path);
    free(path);
    return text_take(&command);
}

static void say_detail(terminal *screen, const char *label, const char *line) {
    terminal_say(screen, "%*s %s%s", STATUS_WIDTH + 2, "", label, line);
}

void terminal_result(terminal *screen, const result *made, const char *folder) {
    char *level = string_printable(made->level ? made->level : "");
    size_t width = string_width(level);
    int padding = width < screen->level_width ? (int)(screen->level_width - width) : 0;
    terminal_status(screen, made->outcome, "%-*s %s%*s  %s", CHECK_WIDTH, made->check, level,
                    padding, "", made->message);
    free(level);
    for (size_t i = 0; i < made->notes.count; i++) say_detail(screen, "", made->notes.items[i]);
    if (made->outcome == OUTCOME_PASS) return;
    for (size_t i = 0; i < made->approximated.count; i++)
        say_detail(screen, "~ ", made->approximated.items[i]);
    const char *log = json_string_value(json_object_get(made->details, "log"));
    if (log) {
        char *path = path_join(folder, log);
        say_detail(screen, "what the game printed is in ", path);
        free(path);
    }
    if (!made->replay_path) return;
    char *command = result_replay_command(made, folder);
    say_detail(screen, "$ ", command);
    free(command);
}
