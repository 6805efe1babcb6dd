/* How a web project is built, going by the package.json at its top. */
#pragma once

#include "init/scan.h"

#define BUNDLER_VITE_CONFIG "foothold.vite.mjs"

typedef struct bundler {
    const char *name;  /* NULL: the page runs as it is */
    char *command;     /* builds with source maps, and changes none of the project's own files */
    char *page;        /* the page to check once that has run */
    char *vite_config; /* NULL, or what the command needs in BUNDLER_VITE_CONFIG */
} bundler;

/* Whether a package.json names a bundler that we know. */
bool bundler_is_in(const char *manifest);

/* Whether that puts the script into the page, so that the page among the sources has none. */
bool bundler_adds_script(const char *manifest);

/* `page` is the one among the sources. Release the result with bundler_free. */
bundler bundler_find(const folder_scan *scan, const char *page);
void bundler_free(bundler *found);

/* The command that installs the project's packages, or NULL if they are there. */
const char *bundler_install_command(const folder_scan *scan);
