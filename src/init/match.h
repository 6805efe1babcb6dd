/* A glance at source text, by POSIX extended regular expressions. ^, $ and the dot go by lines, and
 * a pattern that starts with (?i) ignores letter case. The patterns are our own, so one that is
 * wrong is a bug. */
#pragma once

#include "base/text.h"

bool match_any(const char *subject, const char *pattern);

/* The first group of the first match, for free(), or NULL. */
char *match_first(const char *subject, const char *pattern);

/* Appends the first group of each match, unless the list has it. */
void match_all(const char *subject, const char *pattern, string_list *found);
