/* One text, saved in each of the ways that editors save it. */
#ifndef PROJECT_FORMS_H
#define PROJECT_FORMS_H

#include "base/text.h"

/* Calls `check` with each form of `plain`, which is UTF-8 and has lines that end in LF. */
void forms_each(const char *plain, void (*check)(const text *saved));

#endif
