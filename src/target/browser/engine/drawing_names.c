/* Finds functions that are named for drawing, by the few forms in which one is defined. There is no
 * parser here, so that minified libraries of any size cost next to nothing. A match inside a string
 * or a comment does no harm that the comparison with a real run would miss. */
#include <ctype.h>
#include <string.h>

#include "target/browser/engine/skip.h"

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static const char *after_name(const char *at) {
    while (is_in_name(*at)) at++;
    return at;
}

static const char *after_space(const char *at) {
    return at + strspn(at, " \t\r\n");
}

/* NULL unless `token` comes next. NULL is passed on, so that these can be chained. */
static const char *after(const char *at, const char *token) {
    if (!at) return NULL;
    at = after_space(at);
    return strncmp(at, token, strlen(token)) == 0 ? at + strlen(token) : NULL;
}

static const char *after_parameters(const char *at) {
    at = after(at, "(");
    return at ? after(at + strcspn(at, "(){};\"'`"), ")") : NULL;
}

/* As in drawTiles, preRender and _repaint, but not renderer or withdraw. */
static bool is_named_for_drawing(const char *name, const char *end) {
    static const char *const words[] = {"draw", "render", "paint", "redraw", "repaint"};
    for (const char *at = name; at < end; at++) {
        if (at > name && !isupper((unsigned char)*at) && isalpha((unsigned char)at[-1])) continue;
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            if (tolower((unsigned char)*at) != *words[i]) continue;
            const char *rest = words[i] + 1;
            if (strncmp(at + 1, rest, strlen(rest)) == 0 &&
                !islower((unsigned char)at[1 + strlen(rest)]))
                return true;
        }
    }
    return false;
}

/* A getter, a generator or an async function must return something, and a shader's has a type. */
static bool begins_plain_definition(const char *source, const char *name) {
    const char *end = name;
    while (end > source && (end[-1] == ' ' || end[-1] == '\t')) end--;
    const char *word = end;
    while (word > source && is_in_name(word[-1])) word--;
    if (word == end) return end == source || strchr("{};,\n", end[-1]);
    if (word - source >= 6 && after(word - 6, "async")) return false;
    return after(word, "function") == end || after(word, "static") == end;
}

/* Just inside the brace, if the name is that of a function which is defined here. */
static const char *body_of(const char *source, const char *name, const char *end) {
    const char *value = after(end, ":") ? after(end, ":") : after(end, "=");
    if (!value)
        return begins_plain_definition(source, name) ? after(after_parameters(end), "{") : NULL;
    const char *keyword = after(value, "function");
    if (keyword) return after(after_parameters(after_name(after_space(keyword))), "{");
    const char *arrow =
        after(value, "(") ? after_parameters(value) : after_name(after_space(value));
    return after(after(arrow, "=>"), "{");
}

size_t drawing_next_body(const char *source, size_t *at) {
    while (source[*at]) {
        const char *name = source + *at, *end = after_name(name);
        *at += end > name ? (size_t)(end - name) : 1;
        const char *body = is_named_for_drawing(name, end) ? body_of(source, name, end) : NULL;
        /* A directive such as "use strict" counts only if it comes first. */
        if (!body || after(body, "\"") || after(body, "'")) continue;
        *at = (size_t)(body - source);
        return *at;
    }
    return 0;
}
