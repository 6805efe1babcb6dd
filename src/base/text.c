#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

void text_add(text *buffer, const void *bytes, size_t size) {
    LIST_RESERVE(buffer, buffer->count + size + 1);
    if (size) memcpy(buffer->items + buffer->count, bytes, size);
    buffer->count += size;
    buffer->items[buffer->count] = '\0';
}

void text_printf(text *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *formatted = NULL;
    int size = vasprintf(&formatted, format, arguments);
    va_end(arguments);
    if (size < 0) return;
    text_add(buffer, formatted, (size_t)size);
    free(formatted);
}

void text_add_shell_word(text *buffer, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+./:,=";
    /* zsh expands a leading "=". */
    if (*word && *word != '=' && !word[strspn(word, plain)]) {
        text_printf(buffer, "%s", word);
        return;
    }
    text_add(buffer, "'", 1);
    for (const char *c = word; *c; c++) {
        bool quote = *c == '\'';
        text_add(buffer, quote ? "'\\''" : c, quote ? 4 : 1);
    }
    text_add(buffer, "'", 1);
}

void text_add_glob_literal(text *buffer, const char *path) {
    for (const char *c = path; *c; c++)
        text_printf(buffer, "%s%c", strchr("*?[]{}\\", *c) ? "\\" : "", *c);
}

char *text_take(text *buffer) {
    text_add(buffer, "", 0);
    char *bytes = buffer->items;
    *buffer = (text){0};
    return bytes;
}

char *string_copy(const char *string) {
    return string ? memory_copy(string, strlen(string) + 1) : NULL;
}

char *string_vformat(const char *format, va_list arguments) {
    char *formatted = NULL;
    return vasprintf(&formatted, format, arguments) < 0 ? string_copy("") : formatted;
}

char *string_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *formatted = string_vformat(format, arguments);
    va_end(arguments);
    return formatted;
}

/* Decodes one character and returns its length, or 0 if the bytes are not UTF-8. */
static size_t decode(const char *at, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)at;
    *code = bytes[0];
    if (*code < 0x80) return 1;
    if (*code < 0xC0 || *code > 0xF4) return 0;
    size_t size = *code < 0xE0 ? 2 : *code < 0xF0 ? 3 : 4;
    *code &= 0x7Fu >> size;
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (bytes[i] & 0x3Fu);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[size] || *code > 0x10FFFF || surrogate ? 0 : size;
}

static char *clean_copy(const char *string, bool spell_controls) {
    text buffer = {0};
    while (*string) {
        uint32_t code;
        size_t size = decode(string, &code);
        if (!size) {
            text_printf(&buffer, "\xEF\xBF\xBD");
        } else if (spell_controls && (code < 0x20 || (code >= 0x7F && code < 0xA0))) {
            text_printf(&buffer, "\\x%02X", code);
        } else {
            text_add(&buffer, string, size);
        }
        string += size ? size : 1;
    }
    return text_take(&buffer);
}

char *string_as_utf8(const char *string) {
    return clean_copy(string, false);
}

char *string_printable(const char *string) {
    return clean_copy(string, true);
}

const char *string_after(const char *string, const char *prefix) {
    return string_starts_with(string, prefix) ? string + strlen(prefix) : NULL;
}

bool string_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

size_t string_width(const char *string) {
    size_t width = 0;
    for (; *string; string++) width += (*string & 0xC0) != 0x80;
    return width;
}

void string_list_add(string_list *list, const char *string) {
    LIST_PUSH(list, string_copy(string));
}

void string_list_append(string_list *list, const string_list *more) {
    for (size_t i = 0; i < more->count; i++) string_list_add(list, more->items[i]);
}

int string_list_find(const string_list *list, const char *string) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], string) == 0) return (int)i;
    return -1;
}

int strings_natural_order(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

void string_list_free(string_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->items[i]);
    LIST_FREE(list);
}
