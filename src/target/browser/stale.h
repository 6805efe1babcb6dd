/* A check of an old build would pass a game that is broken by now. */
#pragma once

#include "project/project.h"

/* Fails if the game is a bundler's output, and one of the usual sources has changed since. For a
 * build in `dist`, whose files may have come from anywhere, that is only a warning. */
bool build_is_current(const struct project *project, string_list *warnings, struct error *error);
