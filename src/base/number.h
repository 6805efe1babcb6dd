/* Numbers as people type and read them. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct number_text {
    char digits[40];
} number_text;

/* A finite decimal number. The error quotes `typed`, and says what was probably meant. */
bool number_parse(const char *typed, double *value, struct error *error);

/* A whole number from `least` to `most`. It may end in k, M or G, for thousands, millions and
 * billions, or be written as 2e6. */
bool number_parse_count(const char *typed, uint64_t least, uint64_t most, uint64_t *value,
                        struct error *error);

/* The fewest digits that read back as exactly `value`. */
number_text number_exact(double value);

/* A length for a designer to read: whole from 100 up, and three significant digits below. */
number_text number_rounded(double value);

/* A count at a glance: 950, 12.3k, 4.1M. */
number_text number_brief(uint64_t count);
