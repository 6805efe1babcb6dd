/* The list of levels that a foothold.ini gives, with its patterns expanded. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { LEVELS_MOST = 10000 };

/* Appends the name `typed`, or the files under `folder` that it matches, in natural order. Leaves
 * out those that the list already has. `folder` is absolute. */
bool levels_add(string_list *levels, const char *folder, const char *typed, struct error *error);
