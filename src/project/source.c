#include "project/source.h"

#include <iconv.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"

static const char byte_order_mark[] = "\xEF\xBB\xBF";
static const char no_break_space[] = "\xC2\xA0";

/* Both formats start in ASCII, so the zero bytes give away UTF-16 that has no mark. */
static const char *wide_encoding(const unsigned char *bytes, size_t size) {
    if (size < 4) return NULL;
    if (bytes[0] == 0xFF && bytes[1] == 0xFE) return bytes[2] || bytes[3] ? "UTF-16LE" : "UTF-32LE";
    if (bytes[0] == 0xFE && bytes[1] == 0xFF) return "UTF-16BE";
    if (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]) return "UTF-16LE";
    if (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]) return "UTF-16BE";
    return NULL;
}

static bool add_converted(text *content, const char *encoding, const char *bytes, size_t size) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    size_t room = 2 * size;
    char *converted = memory_new(room, 1), *in = (char *)bytes, *out = converted;
    bool ok = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    text_add(content, converted, (size_t)(out - converted));
    free(converted);
    iconv_close(converter);
    return ok;
}

/* Ends every line with a NUL, in place. */
static bool split_lines(source *from, struct error *error) {
    char *bytes = from->content.items;
    size_t kept = 0;
    from->line = 1;
    for (size_t i = 0; i < from->content.count; i++) {
        char c = bytes[i];
        if (!c) return FAIL(error, "has a NUL byte, so the file is damaged or is not text");
        if (c == '\r' && bytes[i + 1] == '\n') continue;
        bool ends = c == '\r' || c == '\n';
        from->line += ends;
        bytes[kept++] = (char)(ends ? '\0' : c);
    }
    bytes[kept] = '\0';
    from->content.count = kept;
    return true;
}

bool source_open(const char *path, const char *bytes, size_t size, source *out,
                 struct error *error) {
    *out = (source){.path = path};
    const char *encoding = wide_encoding((const unsigned char *)bytes, size);
    if (!encoding) {
        text_add(&out->content, bytes, size);
    } else if (!add_converted(&out->content, encoding, bytes, size)) {
        return FAIL(error, "looks like %s but cannot be read as that; save it as UTF-8", encoding);
    }
    if (!split_lines(out, error)) return false;
    out->line = 0;
    for (const char *line; (line = source_next(out));)
        if (string_starts_with(line, "<<<<<<<") || string_starts_with(line, ">>>>>>>") ||
            strcmp(line, "=======") == 0)
            return FAIL(error, "has a merge conflict marker; keep one side of the conflict");
    out->next = 0;
    out->line = 0;
    return true;
}

char *source_next(source *from) {
    if (from->next >= from->content.count) return NULL;
    char *line = from->content.items + from->next;
    from->next += strlen(line) + 1;
    from->line++;
    /* On any line, because joining files or adding a first line moves the mark. */
    while (string_starts_with(line, byte_order_mark)) line += strlen(byte_order_mark);
    return line;
}

bool source_prefix_error(const source *from, struct error *error) {
    return FAIL(error, "%s:%d: %s", from->path, from->line ? from->line : 1, error->message);
}

void source_free(source *from) {
    LIST_FREE(&from->content);
}

size_t source_spaces(const char *at) {
    size_t size = 0;
    for (;;) {
        size += strspn(at + size, " \t\f\v");
        if (!string_starts_with(at + size, no_break_space)) return size;
        size += strlen(no_break_space);
    }
}

char *source_trim(char *string) {
    string += source_spaces(string);
    char *end = string;
    for (char *at = string; *at; at += source_spaces(at)) end = ++at;
    *end = '\0';
    return string;
}

const char *source_closing_quote(const char *at) {
    static const char *const pairs[][2] = {
        {"\"", "\""}, {"'", "'"}, {"\u201C", "\u201D"}, {"\u2018", "\u2019"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (string_starts_with(at, pairs[i][0])) return pairs[i][1];
    return NULL;
}

int source_find_name(const string_list *names, const char *typed) {
    int found = string_list_find(names, typed);
    if (found >= 0) return found;
    for (size_t i = 0; i < names->count; i++) {
        if (strcasecmp(names->items[i], typed) != 0) continue;
        if (found >= 0) return -1;
        found = (int)i;
    }
    return found;
}

bool source_add_button(const string_list *buttons, const char *typed, uint32_t *mask,
                       struct error *error) {
    int button = source_find_name(buttons, typed);
    if (button >= 0) *mask |= 1u << button;
    return button >= 0 || suggest_unknown(error, "button", typed,
                                          (const char *const *)buttons->items, buttons->count);
}
