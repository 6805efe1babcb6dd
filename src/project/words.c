#include "project/words.h"

#include <ctype.h>
#include <string.h>

#include "project/source.h"

/* Reads what follows a backslash, and returns its length, or 0 if it is no escape. */
static size_t read_escape(const char *at, text *value) {
    if (*at && strchr("\"'\\", *at)) {
        text_add(value, at, 1);
        return 1;
    }
    if (*at != 'x' || !isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2])) return 0;
    unsigned char byte = (unsigned char)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16);
    text_add(value, &byte, 1);
    return byte ? 3 : 0;
}

static bool word_ends(const char *at) {
    return !*at || source_spaces(at);
}

static bool read_quoted(word *next, const char *closer, text *value, struct error *error) {
    size_t size = strlen(closer);
    const char *at = next->start + size;
    while (strncmp(at, closer, size) != 0) {
        if (!*at) return FAIL(error, "%.200s has no closing quote", next->start);
        if (*at != '\\') {
            text_add(value, at++, 1);
            continue;
        }
        size_t escape = read_escape(at + 1, value);
        if (!escape) return FAIL(error, "unknown escape %.2s; write \\\\ for a backslash", at);
        at += 1 + escape;
    }
    next->end = at + size;
    return word_ends(next->end) || *next->end == '#' ||
           FAIL(error, "%.200s needs a space after its closing quote", next->start);
}

static bool read_word(word *next, struct error *error) {
    const char *closer = source_closing_quote(next->start);
    text value = {0};
    bool ok = true;
    if (closer) {
        next->quoted = true;
        ok = read_quoted(next, closer, &value, error);
    } else {
        while (!word_ends(next->end)) next->end++;
        text_add(&value, next->start, (size_t)(next->end - next->start));
    }
    next->value = text_take(&value);
    return ok;
}

bool words_split(const char *line, word_list *out, struct error *error) {
    enum { MOST_WORDS = 1000 };
    for (const char *at = line;; at = LIST_LAST(out).end) {
        at += source_spaces(at);
        if (!*at || *at == '#' || *at == ';') return true;
        if (out->count == MOST_WORDS) return FAIL(error, "has more than %d words", MOST_WORDS);
        LIST_PUSH(out, (word){.start = at, .end = at});
        if (!read_word(&LIST_LAST(out), error)) return false;
    }
}

static bool is_plain(const char *name) {
    for (const char *c = name; *c; c++)
        if ((*c & 0x80) || (!isalnum((unsigned char)*c) && !strchr("_-./", *c))) return false;
    return *name && strcmp(name, "-") != 0;
}

/* Accents stay readable, unless the name also has bytes that are not printable UTF-8. */
static void add_quoted(text *out, const char *name) {
    char *printable = string_printable(name);
    bool readable = strcmp(printable, name) == 0;
    free(printable);
    text_add(out, "\"", 1);
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        if (!readable && (*c < ' ' || *c > '~')) {
            text_printf(out, "\\x%02X", *c);
        } else {
            text_printf(out, "%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
        }
    }
    text_add(out, "\"", 1);
}

void words_add(text *out, const char *name) {
    text_add(out, " ", 1);
    if (is_plain(name)) {
        text_add(out, name, strlen(name));
    } else {
        add_quoted(out, name);
    }
}

void words_free(word_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->items[i].value);
    LIST_FREE(list);
}
