/* One run's results on their way out: to the terminal as they come, and to the output folder. */
#pragma once

#include "base/table.h"
#include "report/gallery.h"
#include "report/terminal.h"
#include "session/session.h"

#define RESULTS_FILE "results.json"
#define HTML_FILE "report.html"
#define JUNIT_FILE "junit.xml"
#define SWEEP_FILE "sweep.csv"

enum { RESULTS_SCHEMA = 1 };

typedef struct tally {
    size_t count[OUTCOMES];
} tally;

tally tally_of(const results *list);

/* The exit status that follows from them. */
enum { STATUS_PASSED, STATUS_FAILED, STATUS_WRONG_CALL, STATUS_UNKNOWN };
int results_status(const results *list);

/* "1 passed, 6 failed". For free(). */
char *results_describe(const results *list);

typedef struct report {
    const char *folder;            /* as the user typed it */
    const struct session *session; /* NULL when the game is not at hand */
    json_t *document;              /* results.json, less its results; a command may add members */
    results results;
    gallery gallery;
    terminal screen;
    table replay_names; /* those taken */
    double began;
    bool write_failed;
} report;

/* Makes the output folder, so that a bad one is known before any work is done, and prints the
 * heading. `command` is its name. Unless this fails, end with report_close. */
bool report_open(report *out, const char *command, const struct session *session,
                 const char *folder, struct error *error);

/* Takes the results, writes their replays, and may print them. */
void report_add(report *out, results *added, bool printed);

/* Writes what the game printed on a level, or removes an earlier run's log if it printed nothing.
 * Names the file in each of `added`, so call it before those are added. */
void report_log(report *out, const char *level, const text *log, results *added);

/* Removes an earlier run's verdicts from `folder`. Call it before loading the game, so that a run
 * that is refused or killed does not leave an old pass for a script to read. */
void report_withdraw(const char *folder);

const char *report_game_name(const report *out);

/* Writes a file of the output folder. A failure is printed, and decides the exit status. */
void report_write(report *out, const char *name, const char *bytes, size_t size);

/* Writes the reports, prints the tally line, releases everything, and returns the exit status. */
int report_close(report *out);

/* The formats that report_close writes, each in a file of its own. */
void sweep_report(report *out); /* if the document has `factors`; adds its `effects` */
void html_report(report *out);  /* once the document is complete */
void junit_report(report *out);
void github_report(report *out);
