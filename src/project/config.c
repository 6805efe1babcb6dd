/* An INI library would not do here: they cut long lines and headings short, say nothing of an empty
 * section, end a quoted value at a semicolon and take any indented key for more of the value above.
 */
#include "project/config.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "base/number.h"
#include "base/suggest.h"
#include "base/table.h"
#include "project/source.h"

typedef struct parser {
    source file;
    const config_section *sections;
    size_t section_count;
    void *root;
    struct error *error;

    table seen;                    /* the line of each heading, and of each key under it */
    const config_section *section; /* NULL before the first heading */
    uint64_t heading;              /* a hash of the section's kind and name */
    void *record;
    const config_key *key; /* the last one read in this section */
    int key_line;
    size_t items; /* how many values that key has had */
    bool awaited; /* its last line was empty or ended in a comma */
} parser;

/* Matches the first `length` bytes of `typed` in any letter case, with "-" or " " for "_". */
static const config_key *find_key(const config_section *section, const char *typed, size_t length) {
    for (size_t k = 0; k < section->key_count; k++) {
        const char *name = section->keys[k].name;
        size_t i = 0;
        while (i < length && name[i] &&
               name[i] == (strchr("- ", typed[i]) ? '_' : tolower((unsigned char)typed[i])))
            i++;
        if (i == length && !name[i]) return &section->keys[k];
    }
    return NULL;
}

static bool refuse_key(const parser *p, const char *typed) {
    for (size_t i = 0; i < p->section_count; i++)
        if (find_key(&p->sections[i], typed, strlen(typed)))
            return FAIL(p->error, "\"%s\" belongs under [%s]", typed, p->sections[i].kind);
    if (!p->section) return FAIL(p->error, "\"%s\" comes before any [section]", typed);
    LIST(const char *) names = {0};
    for (size_t k = 0; k < p->section->key_count; k++) LIST_PUSH(&names, p->section->keys[k].name);
    char *what = string_format("[%s] key", p->section->kind);
    suggest_unknown(p->error, what, typed, names.items, names.count);
    free(what);
    LIST_FREE(&names);
    return false;
}

/* The line on which `hash` was seen before, or 0. */
static uint32_t seen_before(parser *p, uint64_t hash) {
    uint32_t *line = table_put(&p->seen, hash, NULL), before = *line;
    *line = (uint32_t)p->file.line;
    return before;
}

/* Just past the quoted text that starts at `at`, or NULL if none does or it is never closed. */
static char *past_quotes(char *at) {
    const char *closer = source_closing_quote(at);
    char *end = closer ? strstr(at + strlen(closer), closer) : NULL;
    return end ? end + strlen(closer) : NULL;
}

static bool wholly_quoted(char *typed) {
    const char *end = past_quotes(typed);
    return end && !*end;
}

static char *strip_quotes(char *quoted) {
    size_t size = strlen(source_closing_quote(quoted));
    quoted[strlen(quoted) - size] = '\0';
    return quoted + size;
}

/* Trims `*typed` and takes off its quotes, if it has any. */
static bool unquote(char **typed, struct error *error) {
    *typed = source_trim(*typed);
    if (wholly_quoted(*typed)) {
        *typed = strip_quotes(*typed);
    } else if (source_closing_quote(*typed)) {
        return FAIL(error, "%s %s", *typed,
                    past_quotes(*typed) ? "goes on after its closing quote; is a comma missing?"
                                        : "has no closing quote");
    } else if (strchr(*typed, ';')) {
        return FAIL(error,
                    "\"%s\" has a semicolon; put commas between items, a space before a comment, "
                    "or quotes round a name",
                    *typed);
    }
    return true;
}

/* A comment starts a word. A quote counts only where a value or a section's name could start, so
 * "Bob's" has none. */
static void cut_comment(char *line, bool continued) {
    bool heading = !continued && *line == '[', in_value = continued || heading;
    bool word_starts = true, value_starts = true;
    for (char *at = line; *at;) {
        if (word_starts && strchr("#;", *at)) {
            *at = '\0';
        } else if (source_spaces(at)) {
            at += source_spaces(at);
            word_starts = true;
            value_starts |= heading;
        } else if (value_starts && source_closing_quote(at)) {
            at = past_quotes(at);
            if (!at) return;
            word_starts = true;
        } else {
            bool assigns = !in_value && strchr("=:", *at);
            in_value |= assigns;
            value_starts = assigns || *at == ',';
            word_starts = heading && *at == ']';
            at++;
        }
    }
}

static char *here(const parser *p) {
    return string_format("%s:%d", p->file.path, p->file.line);
}

static bool read_item(parser *p, char *typed) {
    bool quoted = source_closing_quote(typed + source_spaces(typed));
    if (!unquote(&typed, p->error)) return false;
    if (!*typed) return true;
    char *from = here(p), *field = (char *)p->record + p->key->offset;
    config_value value = {p->key, typed, from, p->record, field, quoted};
    bool ok = p->key->read(&value, p->error);
    free(from);
    p->items++;
    return ok;
}

/* Adds to a refusal of the text on either side of a comma, if that may be one number. Plain numbers
 * have been explained already, but not "1,5M", "2,5%" or "GRAVITY=0,5". Always false. */
static bool suspect_comma(const char *before, const char *after, struct error *error) {
    if (!*before || !isdigit((unsigned char)before[strlen(before) - 1]) ||
        !isdigit((unsigned char)*after) || strchr(after, ',') || strstr(error->message, "mean") ||
        strstr(error->message, "ambiguous"))
        return false;
    return FAIL(error, "%s; if that is a decimal comma, write %.80s.%.80s", error->message, before,
                after);
}

static bool read_list(parser *p, char *typed) {
    for (const char *previous = ""; typed;) {
        char *start = typed, *item = typed + source_spaces(typed), *end = past_quotes(item);
        typed = strchr(end ? end : item, ',');
        if (typed) *typed++ = '\0';
        if (!read_item(p, item)) return suspect_comma(previous, start, p->error);
        previous = item;
    }
    return true;
}

static bool read_value(parser *p, char *typed) {
    p->awaited = !*typed || (p->key->list && typed[strlen(typed) - 1] == ',');
    if (p->key->list ? read_list(p, typed) : read_item(p, typed)) return true;
    char *comma = p->key->list ? NULL : strchr(typed, ',');
    if (comma) {
        *comma = '\0';
        suspect_comma(typed + strspn(typed, "\"'"), comma + 1, p->error);
    }
    return FAIL(p->error, "%s: %s", p->key->name, p->error->message);
}

/* An empty list of levels would otherwise mean the game's own, and pass unnoticed. */
static bool close_key(parser *p) {
    const config_key *key = p->key;
    p->key = NULL;
    if (!key || p->items) return true;
    p->file.line = p->key_line;
    return FAIL(p->error, "%s has no value; give it one, or remove the line", key->name);
}

static bool read_assignment(parser *p, char *line) {
    char *sign = strpbrk(line, "=:");
    if (!sign)
        return FAIL(p->error, "expected KEY = VALUE or [section], but found \"%.200s\"", line);
    *sign = '\0';
    char *name = line, *typed = source_trim(sign + 1);
    if (!unquote(&name, p->error)) return false;
    p->key = p->section ? find_key(p->section, name, strlen(name)) : NULL;
    if (!p->key) return refuse_key(p, name);
    uint32_t before = seen_before(p, hash_add(p->heading, (uint64_t)(p->key - p->section->keys)));
    if (before)
        return FAIL(p->error, "%s is already set on line %u%s", p->key->name, before,
                    p->key->list ? "; to add to it, continue it on indented lines" : "");
    p->key_line = p->file.line;
    p->items = 0;
    if (p->key->list && wholly_quoted(typed) && strchr(typed, ',')) typed = strip_quotes(typed);
    return read_value(p, typed);
}

static bool open_section(parser *p, const char *kind, const char *name) {
    LIST(const char *) kinds = {0};
    p->section = NULL;
    for (size_t i = 0; i < p->section_count && !p->section; i++) {
        LIST_PUSH(&kinds, p->sections[i].kind);
        if (strcasecmp(p->sections[i].kind, kind) == 0) p->section = &p->sections[i];
    }
    if (!p->section) suggest_unknown(p->error, "section", kind, kinds.items, kinds.count);
    LIST_FREE(&kinds);
    if (!p->section) return false;
    kind = p->section->kind;
    if (*name && p->section->naming == CONFIG_UNNAMED)
        return FAIL(p->error, "[%s] takes no name, but has \"%s\"", kind, name);
    if (!*name && p->section->naming == CONFIG_NAMED)
        return FAIL(p->error, "[%s] needs a name, as in [%s NAME]", kind, kind);
    p->heading = hash_add(hash_string(kind), hash_string(name));
    uint32_t before = seen_before(p, p->heading);
    if (before)
        return FAIL(p->error, "[%s%s%s] is already on line %u; join the two", kind,
                    *name ? " " : "", name, before);
    char *from = here(p);
    p->record =
        p->section->open ? p->section->open(p->root, *name ? name : NULL, from, p->error) : p->root;
    free(from);
    return p->record != NULL;
}

static bool read_heading(parser *p, char *line) {
    char *last = line + strlen(line) - 1;
    if (*last != ']')
        return FAIL(p->error, "expected a [section] alone on its line, but found \"%.200s\"", line);
    *last = '\0';
    char *kind = source_trim(line + 1), *name = kind;
    while (*name && !source_spaces(name)) name++;
    char *kind_end = name;
    name += source_spaces(name);
    *kind_end = '\0';
    return unquote(&name, p->error) && open_section(p, kind, name);
}

/* "[0-9].tmx" is a pattern, and not a heading. */
static bool looks_like_heading(const char *line) {
    const char *closer = strchr(line, ']');
    return *line == '[' && (!closer || source_spaces(closer + 1) || strchr("#;", closer[1]));
}

/* Whether an indented line is more of the value above, rather than a key or heading that strayed.
 * `line` is without its indentation. */
static bool continues(const parser *p, const char *line) {
    if (!p->key || (!p->key->list && p->items) || looks_like_heading(line)) return false;
    size_t length = 0;
    while (isalnum((unsigned char)line[length]) || line[length] == '_' || line[length] == '-')
        length++;
    char sign = line[length + source_spaces(line + length)];
    if (sign != '=' && sign != ':') return true;
    for (size_t i = 0; i < p->section_count; i++)
        if (find_key(&p->sections[i], line, length)) return false;
    return sign == ':' || p->awaited;
}

static bool read_line(parser *p, char *line) {
    size_t indent = source_spaces(line);
    line += indent;
    bool continued = indent && continues(p, line);
    cut_comment(line, continued);
    line = source_trim(line);
    if (!*line) return true;
    /* An accent in an old Windows code page would name another file. In a comment it is harmless.
     */
    char *repaired = string_as_utf8(line);
    bool is_utf8 =
        strcmp(repaired, line) == 0 ||
        FAIL(p->error, "\"%.200s\" is in another encoding; save the file as UTF-8", repaired);
    free(repaired);
    if (!is_utf8) return false;
    if (continued) return read_value(p, line);
    if (p->key && p->key->list && *line != '[' && !strpbrk(line, "=:"))
        return FAIL(p->error, "\"%.200s\" is not KEY = VALUE; if it is more of %s, indent it", line,
                    p->key->name);
    return close_key(p) && (*line == '[' ? read_heading(p, line) : read_assignment(p, line));
}

bool config_parse(const char *path, const char *bytes, size_t size, const config_section *sections,
                  size_t section_count, void *root, struct error *error) {
    parser p = {.sections = sections, .section_count = section_count, .root = root, .error = error};
    bool ok = source_open(path, bytes, size, &p.file, error);
    for (char *line; ok && (line = source_next(&p.file));) ok = read_line(&p, line);
    ok = (ok && close_key(&p)) || source_prefix_error(&p.file, error);
    source_free(&p.file);
    table_free(&p.seen);
    return ok;
}

bool config_read_string(const config_value *value, struct error *error) {
    (void)error;
    char **field = value->field;
    free(*field);
    *field = string_copy(value->typed);
    return true;
}

bool config_read_bool(const config_value *value, struct error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(value->typed, words[i]) != 0) continue;
        *(bool *)value->field = i % 2;
        return true;
    }
    return FAIL(error, "\"%.200s\" is neither true nor false", value->typed);
}

bool config_read_count(const config_value *value, struct error *error) {
    const config_key *key = value->key;
    uint64_t most = key->most < 0x1p64 ? (uint64_t)key->most : UINT64_MAX;
    return number_parse_count(value->typed, (uint64_t)key->least, most, value->field, error);
}

bool config_read_number(const config_value *value, struct error *error) {
    const config_key *key = value->key;
    double number;
    if (!number_parse(value->typed, &number, error)) return false;
    if (number < key->least || number > key->most)
        return FAIL(error, "%s is not from %s to %s", value->typed, number_exact(key->least).digits,
                    number_exact(key->most).digits);
    *(double *)value->field = number;
    return true;
}
