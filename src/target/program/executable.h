/* Whether a file is an executable that our library can be preloaded into, and can read. */
#pragma once

#include "base/text.h"

/* NULL if it is. Otherwise what is wrong and what cures it, to follow the file's name. */
const char *executable_fault(const text *content);
