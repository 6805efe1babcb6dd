/* A module that was not rebuilt after an edit is checked as it was, and its pass says nothing of
 * the edit. Its debug information names the files that it was built from. */
#pragma once

#include "base/text.h"

/* Adds a line to `warnings` if any of those files has changed since the module was written. A
 * module without debug information, and a file that is not on this machine, give none. `what`
 * is "module" or "program". */
void sources_warn_if_newer(const char *what, const char *module, string_list *warnings);
