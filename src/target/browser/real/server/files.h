/* What foothold-serve gives for a path. */
#pragma once

#include <microhttpd.h>

#include "base/embedded.h"
#include "base/text.h"

/* Begins the paths that are ours, and not the game's. */
#define OWN_FOLDER ".foothold/"

/* The worker sends all but the first, as strings in this order. */
typedef struct served_files {
    const char *folder; /* the project's, with links resolved */
    char *base, *root;  /* the folder `root` in it is served at `base`, as window/site.mjs has it */
    string_list edited; /* paths and texts by turns, which take the place of files */
} served_files;

/* The files of ../page, and those of the sandbox's that a real browser shares. */
extern const embedded_file page_modules[], shared_modules[];

/* `path` has no first slash. NULL if it is no file, or is outside the project's folder. */
struct MHD_Response *files_respond(const served_files *files, const char *path);

/* Copies `content`. */
struct MHD_Response *files_respond_with(const char *content, const char *type);
