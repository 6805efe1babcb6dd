/* The files that a folder already holds. A game is recognised by their names and a glance at their
 * text, so all that follows is a guess, which a person then edits. */
#pragma once

#include "base/text.h"

typedef struct folder_scan {
    const char *folder; /* borrowed */
    string_list files;  /* paths from the folder, the nearest first, without builds and libraries */
    bool has_files;     /* other than hidden ones, a README and a licence */
} folder_scan;

/* Looks `depth` folders down. A folder that does not exist is empty. */
folder_scan scan_make(const char *folder, size_t depth);
void scan_free(folder_scan *scan);

/* A file's text, for free(): UTF-8 with plain line ends, or else its bytes as they are. One that
 * cannot be read is taken for empty. */
char *scan_read(const folder_scan *scan, const char *path);

#define PATTERNS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether the last part of `path` fits one of the shell patterns, in any letter case. */
bool path_is_named(const char *path, const char *const *patterns);

/* The number of folders in `path`. */
size_t path_depth(const char *path);
