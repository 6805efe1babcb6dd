/* The output folder. One run holds it at a time, and begins by removing what the last one wrote, so
 * that a run that is refused or killed leaves no old pass for a script to read.
 *
 * The folder may also hold the user's files. So each of ours is entered in a manifest, with a hash
 * of its content, before it is written, and nothing else is ever removed. */
#pragma once

#include "base/table.h"
#include "base/text.h"
#include "project/output.h"

#define RESULTS_FILE "results.json"
#define HTML_FILE "report.html"
#define JUNIT_FILE "junit.xml"
#define SWEEP_FILE "sweep.csv"

typedef struct output_folder {
    const char *path;  /* as the user typed it */
    bool made;         /* by this run */
    string_list stale; /* an earlier run's files that are still there, named from the folder */
    table written;     /* hashes of the names of this run's files */
} output_folder;

/* Makes the folder and locks it, and removes the last run's files. With `is_input` they stay until
 * output_remove_stale. Fails, and touches nothing, if another run holds it. A process holds at most
 * one folder, and its children hold none. Call output_release either way. */
bool output_claim(output_folder *self, const char *path, bool is_input, struct error *error);

/* Fails if a file that is not ours has this name. */
bool output_is_free(const output_folder *self, const char *name, struct error *error);

/* Writes a file atomically, if its name is free. */
bool output_write(output_folder *self, const char *name, const char *bytes, size_t size,
                  struct error *error);

/* Removes the earlier run's files that have not been written again. */
bool output_remove_stale(output_folder *self, struct error *error);

/* Unlocks the folder, and removes it if this run made it and left it empty. */
void output_release(output_folder *self);
