#include "init/program/outline.h"

#include <ctype.h>
#include <string.h>

#include "init/match.h"

#define NAME "[A-Za-z_][A-Za-z0-9_]*"

enum { MOST_NESTING = 16, MOST_STATEMENT_BYTES = 2000 };

/* The end of the comment, literal or directive that begins at `at`, or else `at`. */
static char *end_of_aside(char *at) {
    if (at[0] == '/' && at[1] == '*') {
        char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    bool quoted = *at == '"' || *at == '\'';
    if (!quoted && *at != '#' && !(at[0] == '/' && at[1] == '/')) return at;
    char *end = at + 1;
    for (; *end && *end != '\n' && !(quoted && *end == *at); end++)
        if (*end == '\\' && end[1]) end += end[1] == '\r' && end[2] ? 2 : 1;
    return end + (*end != '\0');
}

/* Leaves only code, on one line. */
static void blank_asides(char *at) {
    while (*at) {
        char *end = end_of_aside(at);
        if (end == at && !isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        do *at++ = ' ';
        while (at < end);
    }
}

/* From just inside a brace to just after its match. */
static const char *skip_block(const char *at) {
    for (size_t depth = 1; *at && depth; at++) depth += *at == '{' ? 1 : *at == '}' ? -1 : 0;
    return at;
}

static void add(declarations *out, declared one) {
    one.owner = string_copy(one.owner);
    one.type = string_copy(one.type);
    one.name = string_copy(one.name);
    LIST_PUSH(out, one);
}

/* Takes "static Type *first = 0, second[4]" apart. `type` is given if the words lack one. */
static void declare(const char *words, const char *owner, const char *type, declarations *out) {
    bool is_static = false, is_typedef = false, is_list = false, is_done = false;
    char *before = string_copy(type), *last = NULL;
    int angles = 0, brackets = 0;
    for (const char *at = words;; at++) {
        if (!is_done && (isalpha((unsigned char)*at) || *at == '_')) {
            const char *start = at;
            while (isalnum((unsigned char)at[1]) || at[1] == '_') at++;
            char *word = string_format("%.*s", (int)(at + 1 - start), start);
            is_static |= strcmp(word, "static") == 0;
            is_typedef |= strcmp(word, "typedef") == 0;
            is_list |= strcmp(word, "vector") == 0 || strcmp(word, "array") == 0;
            if (last) {
                free(before);
                before = last;
            }
            last = word;
            continue;
        }
        if (*at == '(' && !is_done && strcmp(owner, OWNER_MAIN) != 0) break;
        bool is_qualified = *at == ':' && at[1] == ':' && !is_done && !angles;
        if (is_qualified && !*owner && match_any(at, "^::" NAME " *([=[]|$)"))
            break;                    /* it defines a static member, which its class has declared */
        if (*at == ':' && !is_done) { /* what came before was a label or a namespace */
            free(last);
            last = NULL;
        }
        if (!is_done) angles += *at == '<' ? 1 : *at == '>' ? -1 : 0;
        if (!*at || (!angles && strchr("=[(,.", *at))) {
            if (last && before)
                add(out, is_typedef ? (declared){last, before, "", false, false}
                                    : (declared){(char *)owner, before, last, is_static,
                                                 is_list || *at == '['});
            free(last);
            last = NULL;
            is_done = *at != ',' || brackets;
        }
        brackets += *at == '(' ? 1 : *at == ')' ? -1 : 0;
        if (!*at) break;
    }
    free(before);
    free(last);
}

static const char *read_block(const char *at, const char *owner, int depth, declarations *out);

/* From just inside the braces of a struct or class, to the end of its statement. */
static const char *read_record(const char *at, const char *head, const char *owner, int depth,
                               declarations *out) {
    const char *keyword = strstr(head, "struct") ? strstr(head, "struct") : strstr(head, "class");
    char *name = match_first(keyword, "^[a-z]+ +(" NAME ")");
    if (!name) name = string_format("unnamed %zu %d", out->count, depth);
    char *base = match_first(keyword, ":.*\\b(" NAME ") *$");
    if (base) add(out, (declared){name, base, "", false, false});
    at = read_block(at, name, depth + 1, out);
    size_t length = strcspn(at, ";{}"), first = out->count;
    char *rest = string_format("%.*s", (int)length, at);
    declare(rest, owner, name, out);
    for (size_t i = first; i < out->count && strstr(head, "typedef"); i++) {
        declared *alias = &out->items[i];
        free(alias->owner);
        alias->owner = alias->name;
        alias->name = string_copy("");
    }
    free(rest);
    free(base);
    free(name);
    return at + length;
}

static const char *read_block(const char *at, const char *owner, int depth, declarations *out) {
    if (depth > MOST_NESTING) return skip_block(at);
    while (*(at += strspn(at, " "))) {
        size_t length = strcspn(at, ";{}");
        char *head = string_format("%.*s", length < MOST_STATEMENT_BYTES ? (int)length : 0, at);
        char end = at[length];
        at += length + (end != '\0');
        if (end != '{') {
            declare(head, owner, NULL, out);
        } else if (match_any(head, "\\b(struct|class)\\b *(" NAME ")? *(final *)?(:[^(=]*)?$") &&
                   !match_any(head, "\\benum\\b")) {
            at = read_record(at, head, owner, depth, out);
        } else if (match_any(head, "\\b(namespace\\b[^(]*|extern *)$")) {
            at = read_block(at, owner, depth + 1, out);
        } else if (match_any(head, "\\bmain *\\(")) {
            at = read_block(at, OWNER_MAIN, depth + 1, out);
        } else {
            declare(head, owner, NULL, out);
            at = skip_block(at);
        }
        free(head);
        if (end == '}' && depth) break;
    }
    return at;
}

void declarations_read(const char *code, declarations *out) {
    char *plain = string_copy(code);
    blank_asides(plain);
    read_block(plain, "", 0, out);
    free(plain);
}

void declarations_free(declarations *all) {
    for (size_t i = 0; i < all->count; i++) {
        free(all->items[i].owner);
        free(all->items[i].type);
        free(all->items[i].name);
    }
    LIST_FREE(all);
}
