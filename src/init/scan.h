/* What game, if any, a folder already holds. It goes by file names and a glance at their text, so
 * it is a guess, and all that follows from it is a skeleton that a person then edits. */
#pragma once

#include "base/text.h"

/* Paths lead from the folder. Of several pages or mains, the nearest to the top is taken. */
typedef struct folder_scan {
    char *page;          /* an HTML file that has a script, or NULL */
    bool page_is_root;   /* it names scripts from "/", and they are in its own folder */
    char *main;          /* a C or C++ file that defines main, or NULL */
    string_list sources; /* the other C and C++ files that would be linked with it */
    string_list headers; /* the folders that hold headers */
    bool has_files;      /* other than hidden ones, a README and a licence */
} folder_scan;

/* A folder that does not exist is empty. */
folder_scan folder_scan_make(const char *folder);
void folder_scan_free(folder_scan *found);

bool source_is_cpp(const char *path);
