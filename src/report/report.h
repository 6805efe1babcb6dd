/* One run's results on their way out: to the terminal as they come, and to the output folder. */
#pragma once

#include "base/table.h"
#include "report/folder.h"
#include "report/gallery.h"
#include "report/seeds.h"
#include "report/terminal.h"
#include "session/session.h"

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
    output_folder *files;
    const char *folder;            /* as the user typed it */
    const struct session *session; /* NULL when the game is not at hand */
    json_t *document;              /* results.json, less its results; a command may add members */
    results results;
    gallery gallery;
    terminal screen;
    LIST(const struct result *) causes; /* the first failure that was printed with each `cause` */
    table names;                        /* of replays and logs: how many each stem has had */
    seed_filter printed;
    double began;
    bool write_failed;
} report;

/* Prints the heading. Fails if a file of the user's is where a report will go, so that this is
 * known before any work is done. `command` is its name. Unless this fails, end with report_close.
 */
bool report_open(report *out, const char *command, const struct session *session,
                 output_folder *files, struct error *error);

/* Prints the document's `warnings`. report_open does, if it has a session. */
void report_say_warnings(report *out);

/* Takes the results, writes their replays, and may print them. */
void report_add(report *out, results *added, bool printed);

/* The parts of that, for a result that will join `results` later. */
void report_write_replay(report *out, struct result *result);
void report_print(report *out, const struct result *one);

/* Writes results.json for a run that is not over, with `more` after the results so far. It is no
 * shard, so nothing will merge it. */
void report_write_draft(report *out, const results *more);

/* Writes what the game has printed on a level, if anything, and names the file in each of the
 * level's results. If the first has a name already, that file is replaced. */
void report_log(report *out, const char *level, const text *log, results *added);

const char *report_game_name(const report *out);

/* Prints why a file could not be written, which decides the exit status. */
void report_fail(report *out, const struct error *error);

/* Writes a file of the output folder, or calls report_fail. */
void report_write(report *out, const char *name, const char *bytes, size_t size);

/* Writes the reports, prints the tally line, releases everything, and returns the exit status. */
int report_close(report *out);

/* The formats that report_close writes, each in a file of its own. */
void sweep_report(report *out); /* if the document has `factors`; adds `answers` and `effects` */
void html_report(report *out);  /* once the document is complete */
void junit_report(report *out);
void github_report(report *out);
