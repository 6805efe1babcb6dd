/* What `foothold init` does for a folder: the files to write there, and what to tell the user.
 * An empty folder gets a starter game. One with a game gets a config and an adapter to fill in. */
#pragma once

#include "base/text.h"

typedef enum init_language { INIT_GUESS, INIT_C, INIT_JAVASCRIPT } init_language;

typedef struct init_file {
    const char *name;
    char *content;
} init_file;

typedef struct init_plan {
    LIST(init_file) files;
    bool runs;   /* the game can be checked as soon as they are written */
    char *what;  /* "a starter game in C" */
    char *steps; /* shell commands to run in the folder, and comments; a line each */
} init_plan;

/* Changes nothing on the disk. Release `*out` with init_plan_free either way. */
bool init_plan_make(const char *folder, init_language language, init_plan *out,
                    struct error *error);

/* Makes the folder and writes every file. If one exists or cannot be written, it leaves none. */
bool init_plan_write(const init_plan *plan, const char *folder, struct error *error);

void init_plan_free(init_plan *plan);
