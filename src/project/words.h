/* A line of a replay as words: split at spaces, quoted where need be, and ended by a comment. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct word {
    char *value; /* without its quotes and escapes */
    bool quoted;
    const char *start, *end; /* in the line */
} word;

/* Empty when zeroed. Owns each `value`. */
typedef LIST(word) word_list;

/* Appends the words of `line`. Release `*out` with words_free, whether or not this succeeds. */
bool words_split(const char *line, word_list *out, struct error *error);

/* Appends a space and `name`, so that words_split reads it back as one word. Anything but a plain
 * name is quoted, which sets it apart from signs such as "-" and "@". */
void words_add(text *out, const char *name);

void words_free(word_list *list);
