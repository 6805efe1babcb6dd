/* Strings: a buffer that grows, formatted copies, lists of them, and ways to show users' text. */
#pragma once

#include <stdarg.h>

#include "base/error.h"
#include "base/memory.h"

/* Bytes that grow. Empty when zeroed, and NUL-ended once anything is added. Release it with
 * LIST_FREE or text_take. */
typedef LIST(char) text;

void text_add(text *buffer, const void *bytes, size_t size);
PRINTF_LIKE(2) void text_printf(text *buffer, const char *format, ...);

/* Appends `word` so that a POSIX shell reads it back as one word. */
void text_add_shell_word(text *buffer, const char *word);

/* Appends `path` so that in a pattern for glob() it matches only itself. */
void text_add_glob_literal(text *buffer, const char *path);

/* Hands the bytes to the caller, for free(), and leaves the buffer empty. Never NULL. */
char *text_take(text *buffer);

/* New strings, for free(). A copy of NULL is NULL. */
char *string_copy(const char *string);
PRINTF_LIKE(1) char *string_format(const char *format, ...);
__attribute__((format(printf, 1, 0))) char *string_vformat(const char *format, va_list arguments);

/* A copy in which each byte that is not UTF-8 is U+FFFD. */
char *string_as_utf8(const char *string);

/* The same, and control characters are spelled as \xNN, so that it cannot command a terminal. */
char *string_printable(const char *string);

/* The rest of `string` if it starts with `prefix`, or else NULL. */
const char *string_after(const char *string, const char *prefix);
bool string_starts_with(const char *string, const char *prefix);

/* The number of characters in UTF-8 text. */
size_t string_width(const char *string);

/* Owns its strings. */
typedef LIST(char *) string_list;

/* Appends a copy of `string`. */
void string_list_add(string_list *list, const char *string);

/* Appends a copy of each string of `more`. */
void string_list_append(string_list *list, const string_list *more);

/* The index of `string`, or -1. */
int string_list_find(const string_list *list, const char *string);

/* For qsort on an array of strings: "level2" comes before "level10". */
int strings_natural_order(const void *a, const void *b);

void string_list_free(string_list *list);
