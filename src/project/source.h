/* A text file as editors save it, line by line: UTF-8 or UTF-16, with or without a byte order mark,
 * and with any kind of line end. Also the spaces and quotes that people type. */
#pragma once

#include <stdint.h>

#include "base/text.h"

typedef struct source {
    const char *path; /* borrowed */
    text content;
    size_t next;
    int line; /* the number of the line last returned */
} source;

/* Refuses bytes that are not text, and merge conflicts. On failure, `line` is the one to blame.
 * Release `*out` with source_free, whether or not this succeeds. */
bool source_open(const char *path, const char *bytes, size_t size, source *out,
                 struct error *error);

/* The next line without its end, or NULL. The caller may change it, and it lives as `from` does. */
char *source_next(source *from);

/* Puts "FILE:LINE: " before the message. Always false. */
bool source_prefix_error(const source *from, struct error *error);

void source_free(source *from);

/* The number of bytes of white space at `at`, no-break spaces included. */
size_t source_spaces(const char *at);

/* Cuts the white space from both ends of `string`, and returns its new start. */
char *source_trim(char *string);

/* If `at` starts with an opening quote, straight or curly, the closing one, which has the same
 * length. Otherwise NULL. */
const char *source_closing_quote(const char *at);

/* The index of the name that is `typed`, or else of the only one that differs from it just in
 * letter case, or else -1. */
int source_find_name(const string_list *names, const char *typed);

/* Adds the bit of the button that `typed` names to `*mask`, or fails with a suggestion. */
bool source_add_button(const string_list *buttons, const char *typed, uint32_t *mask,
                       struct error *error);
