/* Where a Python game expects to be run, going by the paths that its scripts name. */
#pragma once

#include "project/project.h"

typedef struct game_folders {
    char *working; /* if not given: the script's own, unless more paths hold from above it */
    char *top;     /* holds all of the game */
} game_folders;

/* Both are absolute, and for free(). */
game_folders folders_find(const struct project *project);
