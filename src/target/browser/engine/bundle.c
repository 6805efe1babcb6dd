#include "target/browser/engine/bundle.h"

#include <string.h>

#include "target/browser/engine/engine.h"

typedef LIST(int32_t) numbers;

/* A script as CESU-8, in which each UTF-16 unit begins with a byte of its own. */
typedef struct script {
    const char *start, *end;
    const char *counted; /* how far `units` has got */
    int32_t units;
} script;

static script script_open(JSContext *context, JSValueConst string) {
    size_t size = 0;
    const char *start = JS_ToCStringLen2(context, &size, string, true);
    if (!start) engine_check(JS_EXCEPTION);
    return (script){start, start + size, start, 0};
}

/* `at` is never before that of the last call. */
static int32_t offset_of(script *code, const char *at) {
    for (; code->counted < at; code->counted++) code->units += (*code->counted & 0xc0) != 0x80;
    return code->units;
}

/* An ArrayBuffer, or null. It releases the list. */
static JSValue hand_over(JSContext *context, numbers *list, bool ok) {
    const uint8_t *bytes = list->items ? (const uint8_t *)list->items : (const uint8_t *)"";
    JSValue result =
        ok ? JS_NewArrayBufferCopy(context, bytes, list->count * sizeof *list->items) : JS_NULL;
    LIST_FREE(list);
    return result;
}

static bool is_word_byte(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || (c & 0x80);
}

static bool is_among(const char *word, size_t size, const char *const *words) {
    for (; *words; words++)
        if (**words == *word && strlen(*words) == size && memcmp(*words, word, size) == 0)
            return true;
    return false;
}

/* Past the string, regular expression or part of a template that `closer` ends. */
static const char *skip_literal(const char *at, const char *end, char closer) {
    for (bool in_class = false; at < end; at++) {
        if (*at == '\\' && at + 1 < end) {
            at++;
        } else if (closer == '/' && (*at == '[' || *at == ']')) {
            in_class = *at == '[';
        } else if (*at == closer && !in_class) {
            return at + 1;
        } else if (closer == '`' && at[0] == '$' && at[1] == '{') {
            return at + 2;
        }
    }
    return end;
}

/* What is open: one of these, or the index of a brace's pair. */
enum { PARENTHESIS = -1, CONDITION = -2, SUBSTITUTION = -3, NOTHING = -4 };

typedef struct scanner {
    script code;
    numbers pairs, open;
    bool after_value;   /* so a slash divides, and begins no regular expression */
    bool after_keyword; /* one that a condition follows */
    bool unbalanced;
} scanner;

static int32_t close_bracket(scanner *scan) {
    return scan->open.count ? scan->open.items[--scan->open.count] : NOTHING;
}

static const char *scan_word(scanner *scan, const char *word) {
    static const char *const operators[] = {"return", "typeof", "case",       "in",   "of",
                                            "void",   "delete", "throw",      "else", "do",
                                            "yield",  "await",  "instanceof", NULL};
    static const char *const conditions[] = {"if", "while", "for", "with", NULL};
    const char *at = word;
    while (is_word_byte(*at)) at++;
    size_t size = (size_t)(at - word);
    bool is_member = word > scan->code.start && word[-1] == '.';
    scan->after_value = is_member || !is_among(word, size, operators);
    scan->after_keyword = !is_member && is_among(word, size, conditions);
    return at;
}

static const char *scan_template(scanner *scan, const char *at) {
    at = skip_literal(at, scan->code.end, '`');
    scan->after_value = at[-1] == '`';
    if (!scan->after_value) LIST_PUSH(&scan->open, SUBSTITUTION);
    return at;
}

static const char *scan_symbol(scanner *scan, const char *at) {
    bool after_value = scan->after_value, after_keyword = scan->after_keyword;
    scan->after_value = scan->after_keyword = false;
    char symbol = *at++;
    if (symbol == '"' || symbol == '\'' || (symbol == '/' && !after_value)) {
        scan->after_value = true;
        return skip_literal(at, scan->code.end, symbol);
    }
    if (symbol == '`') return scan_template(scan, at);
    if ((symbol == '+' || symbol == '-') && *at == symbol) {
        scan->after_value = after_value;
        return at + 1;
    }
    if (symbol == '{') {
        LIST_PUSH(&scan->open, (int32_t)scan->pairs.count);
        LIST_PUSH(&scan->pairs, offset_of(&scan->code, at - 1));
        LIST_PUSH(&scan->pairs, 0);
    } else if (symbol == '}') {
        int32_t opened = close_bracket(scan);
        if (opened == SUBSTITUTION) return scan_template(scan, at);
        if (opened >= 0) scan->pairs.items[opened + 1] = offset_of(&scan->code, at - 1);
        scan->unbalanced |= opened < 0;
    } else if (symbol == '(') {
        LIST_PUSH(&scan->open, after_keyword ? CONDITION : PARENTHESIS);
    } else if (symbol == ')') {
        int32_t opened = close_bracket(scan);
        scan->after_value = opened == PARENTHESIS;
        scan->unbalanced |= opened != PARENTHESIS && opened != CONDITION;
    } else {
        scan->after_value = symbol == ']';
    }
    return at;
}

JSValue bundle_braces(JSContext *context, JSValueConst self, int count, JSValueConst *arguments) {
    (void)self, (void)count;
    scanner scan = {.code = script_open(context, arguments[0])};
    const char *end = scan.code.end;
    for (const char *at = scan.code.start; at < end && !scan.unbalanced;) {
        if ((unsigned char)*at <= ' ') {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
            at = close ? close + 2 : end;
        } else {
            at = is_word_byte(*at) ? scan_word(&scan, at) : scan_symbol(&scan, at);
        }
    }
    bool ok = !scan.unbalanced && !scan.open.count;
    LIST_FREE(&scan.open);
    JS_FreeCString(context, scan.code.start);
    return hand_over(context, &scan.pairs, ok);
}

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

JSValue bundle_base64(JSContext *context, JSValueConst self, int count, JSValueConst *arguments) {
    (void)self, (void)count;
    char *bytes = engine_string(JS_DupValue(context, arguments[0]));
    size_t size = 0;
    uint32_t bits = 0, held = 0;
    for (const char *at = bytes; *at; at++) {
        const char *digit = strchr(digits, *at);
        if (!digit) continue;
        bits = (bits & 0xff) << 6 | (uint32_t)(digit - digits);
        if ((held += 6) >= 8) bytes[size++] = (char)(bits >> (held -= 8));
    }
    JSValue decoded = JS_NewStringLen(context, bytes, size);
    free(bytes);
    return decoded;
}

/* The fields of a segment of a source map (ECMA-426). */
enum { COLUMN, SOURCE, SOURCE_LINE, SOURCE_COLUMN, NAME, FIELDS };

/* Adds a segment's Base64 VLQs to `fields`. Returns how many it had, or -1 if it is malformed. */
static int read_segment(const char **at, int64_t *fields) {
    int count = 0, shift = 0;
    for (int64_t value = 0; **at && **at != ',' && **at != ';'; ++*at) {
        const char *digit = strchr(digits, **at);
        if (!digit || count == FIELDS || shift > 30) return -1;
        value |= (int64_t)((digit - digits) & 31) << shift;
        shift += 5;
        if ((digit - digits) & 32) continue;
        fields[count] += value & 1 ? -(value >> 1) : value >> 1;
        if (fields[count] < 0 || fields[count] > INT32_MAX / 2) return -1;
        count++;
        value = shift = 0;
    }
    return shift || count == 2 || count == 3 ? -1 : count;
}

JSValue bundle_mappings(JSContext *context, JSValueConst self, int count, JSValueConst *arguments) {
    (void)self, (void)count;
    char *mappings = engine_string(JS_DupValue(context, arguments[0]));
    script code = script_open(context, arguments[1]);
    char *brief = engine_string(JS_DupValue(context, arguments[2]));
    int64_t fields[FIELDS] = {0}, sources = (int64_t)strlen(brief);
    numbers segments = {0};
    bool ok = true, was_brief = false;
    const char *line = code.start; /* NULL once the script has no more */
    for (const char *at = mappings; ok && *at;) {
        int read = read_segment(&at, fields);
        ok = read >= 0 && (read <= SOURCE || (line && fields[SOURCE] < sources));
        if (ok && read > SOURCE) {
            bool is_brief = brief[fields[SOURCE]] == '1';
            fields[COLUMN] += offset_of(&code, line);
            for (int i = 0; i < FIELDS && !(is_brief && was_brief); i++)
                LIST_PUSH(&segments, i < read ? (int32_t)fields[i] : -1);
            fields[COLUMN] -= offset_of(&code, line);
            was_brief = is_brief;
        }
        if (*at && *at++ == ';' && line) {
            fields[COLUMN] = 0;
            line = memchr(line, '\n', (size_t)(code.end - line));
            if (line) line++;
        }
    }
    free(brief);
    free(mappings);
    JS_FreeCString(context, code.start);
    return hand_over(context, &segments, ok);
}
