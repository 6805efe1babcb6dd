/* Results as text on standard output, for someone who is reading a red CI log. Everything printed
 * here has its control characters spelled out, so no name can command the terminal, and so has
 * whatever a CI system would take for a command. */
#pragma once

#include "base/table.h"
#include "result/result.h"

typedef struct terminal {
    bool live;     /* a terminal that can rewrite a line */
    bool color;    /* live, and NO_COLOR is not set */
    bool verbose;  /* every line of every result */
    bool withheld; /* some finding has approximations that were not printed */
    table said;    /* hashes of the notes that are printed only once */
    bool progress_shown;
    double progress_at;            /* when a log last had a line of it, or was opened */
    bool displays_shown[OUTCOMES]; /* a table by display, under a result with that outcome */
    size_t level_width;            /* of the column of levels */
} terminal;

terminal terminal_open(void);

/* Needed only after terminal_result. */
void terminal_close(terminal *screen);

/* Widens the column of levels for this name, up to a limit. */
void terminal_fit_level(terminal *screen, const char *level);

/* One line. */
PRINTF_LIKE(2) void terminal_say(terminal *screen, const char *format, ...);

/* "foothold: ..." on standard error. */
PRINTF_LIKE(2) void terminal_complain(terminal *screen, const char *format, ...);

/* A further line of a complaint. */
PRINTF_LIKE(1) void terminal_complain_more(const char *format, ...);

/* "::" and then `command`: the only way to print a line that GitHub obeys. */
void terminal_command(terminal *screen, const char *command);

/* Fails if any standard output was lost, unless its reader had gone, as `head` does. */
bool terminal_finish(struct error *error);

/* Always on a live terminal. A log is due a line some seconds after the last time that this was
 * true. `now` is by clock_seconds. */
bool terminal_progress_is_due(terminal *screen, double now);

/* On a live terminal, the next output replaces this line. */
void terminal_progress(terminal *screen, const char *status);

/* `folder` is the output folder, as the user typed it. Unless the terminal is verbose, this leaves
 * out approximations, advice that it has given before, and what the summary will say. */
void terminal_result(terminal *screen, const struct result *result, const char *folder);
