/* Reads a replay. Each line is words: split at spaces, quoted where need be, and ended by a
 * comment. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/number.h"
#include "base/suggest.h"
#include "project/replay.h"
#include "project/source.h"

enum { MOST_WORDS = 1000 };

typedef struct word {
    char *value; /* without its quotes and escapes */
    bool quoted;
    const char *start, *end; /* in the line */
} word;

typedef LIST(word) word_list;

typedef enum stage { AT_START, IN_HEADER, IN_STEPS, AFTER_END } stage;

/* A new kind of header line is a key here, and a line in read_header and in replay_format. */
enum { GAME, TARGET, LEVEL, SEED, PARAM, DISPLAY, BY, RESPAWNS, INPUTS };
static const char *const header_keys[] = {"game",    "target", "level",    "seed",  "param",
                                          "display", "by",     "respawns", "inputs"};

typedef struct reader {
    source file;
    replay *out;
    struct error *error;
    stage stage;
    bool seen[COUNT_OF(header_keys)];
    uint64_t ticks;
    const word *next, *end; /* what is left of the line */
} reader;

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

/* Appends the words of `line`. The caller frees each `value`, whether or not this succeeds. */
static bool split_words(const char *line, word_list *out, struct error *error) {
    for (const char *at = line;; at = LIST_LAST(out).end) {
        at += source_spaces(at);
        if (!*at || *at == '#' || *at == ';') return true;
        if (out->count == MOST_WORDS) return FAIL(error, "has more than %d words", MOST_WORDS);
        const char *closer = source_closing_quote(at);
        word next = {.quoted = closer != NULL, .start = at, .end = at};
        text value = {0};
        bool ok = !closer || read_quoted(&next, closer, &value, error);
        while (!closer && !word_ends(next.end)) text_add(&value, next.end++, 1);
        next.value = text_take(&value);
        LIST_PUSH(out, next);
        if (!ok) return false;
    }
}

/* Takes the next word if it is `keyword`. */
static bool take(reader *r, const char *keyword) {
    if (r->next == r->end || r->next->quoted || strcasecmp(r->next->value, keyword) != 0)
        return false;
    r->next++;
    return true;
}

/* Takes the next word, or fails with NULL. */
static const char *expect(reader *r, const char *what) {
    if (r->next < r->end) return r->next++->value;
    error_set(r->error, "the line ends before %s", what);
    return NULL;
}

static bool read_count(reader *r, const char *what, uint64_t least, uint64_t most, uint64_t *out) {
    const char *typed = expect(r, what);
    return typed && (number_parse_count(typed, least, most, out, r->error) ||
                     FAIL(r->error, "%s: %s", what, r->error->message));
}

/* A game's own values need not be finite. */
static bool read_number(reader *r, const char *what, double *out) {
    const char *typed = expect(r, what);
    if (!typed) return false;
    const char *bare = typed + (*typed == '-' || *typed == '+');
    if (strcasecmp(bare, "inf") == 0 || strcasecmp(bare, "nan") == 0) {
        *out = strtod(typed, NULL);
        return true;
    }
    return setting_parse_value(typed, out, r->error) ||
           FAIL(r->error, "%s: %s", what, r->error->message);
}

/* A name with spaces in it may be typed without quotes. */
static bool read_name(reader *r, char **out) {
    const word *first = r->next;
    if (!expect(r, "the name")) return false;
    if (first->quoted) {
        *out = string_copy(first->value);
    } else {
        *out = string_format("%.*s", (int)(r->end[-1].end - first->start), first->start);
        r->next = r->end;
    }
    return true;
}

static bool read_param(reader *r) {
    const char *name = expect(r, "the parameter's name");
    double value;
    if (name && r->next == r->end && strchr(name, '='))
        return FAIL(r->error, "\"%.200s\" needs a space between the name and the value", name);
    (void)take(r, "=");
    if (!name || !read_number(r, "the parameter's value", &value)) return false;
    if (settings_find(&r->out->params, name))
        return FAIL(r->error, "parameter \"%s\" is given twice", name);
    if (r->out->params.count == REPLAY_MOST_PARAMS)
        return FAIL(r->error, "there are more than %d parameters", REPLAY_MOST_PARAMS);
    settings_put(&r->out->params, name, value);
    return true;
}

static bool read_within(reader *r, const char *what, double least, double most, double *out) {
    return read_number(r, what, out) &&
           ((*out >= least && *out <= most) ||
            FAIL(r->error, "%s must be from %.0f to %.0f", what, least, most));
}

/* Bit i of `*seen` stands for replay_display_keys[i]. */
static bool read_display_key(reader *r, uint32_t *seen) {
    const char *names[REPLAY_DISPLAY_KEYS];
    for (size_t i = 0; i < REPLAY_DISPLAY_KEYS; i++) {
        const replay_display_key *key = &replay_display_keys[i];
        names[i] = key->name;
        if (!take(r, key->name)) continue;
        if (*seen >> i & 1) return FAIL(r->error, "\"%s\" is given twice", key->name);
        *seen |= 1u << i;
        double value;
        if (!read_within(r, key->name, 0, key->most, &value)) return false;
        memcpy((char *)&r->out->display + key->offset, &value, sizeof value);
        return true;
    }
    return suggest_unknown(r->error, "display key", r->next->value, names, COUNT_OF(names));
}

static bool read_display(reader *r) {
    replay_display *display = &r->out->display;
    if (!read_within(r, "the display's rate", 1, REPLAY_MOST_HZ, &display->hz)) return false;
    for (uint32_t seen = 0; r->next < r->end;)
        if (!read_display_key(r, &seen)) return false;
    return display->down_to == 0 || (display->down_to >= 1 && display->down_to <= display->hz) ||
           FAIL(r->error, "down_to must be from 1 to the display's rate");
}

static bool read_header(reader *r) {
    size_t key = 0;
    while (key < COUNT_OF(header_keys) && !take(r, header_keys[key])) key++;
    if (key == COUNT_OF(header_keys)) {
        const char *typed = r->next->value;
        if ((*typed >= '0' && *typed <= '9') || take(r, "end"))
            return FAIL(r->error, "there is no \"inputs\" line before this one");
        return suggest_unknown(r->error, "key", typed, header_keys, COUNT_OF(header_keys));
    }
    if (r->seen[key] && key != PARAM)
        return FAIL(r->error, "there is already a \"%s\" line", header_keys[key]);
    r->seen[key] = true;
    (void)take(r, "=");
    if (key == GAME) return read_name(r, &r->out->game);
    if (key == TARGET) return read_name(r, &r->out->target);
    if (key == LEVEL) return read_name(r, &r->out->level);
    if (key == SEED) return read_count(r, "the seed", 0, UINT64_MAX, &r->out->seed);
    if (key == PARAM) return read_param(r);
    if (key == DISPLAY) return read_display(r);
    if (key == RESPAWNS) return r->out->respawns = true;
    if (key == BY) {
        r->out->by_hand = take(r, "hand");
        return r->out->by_hand || FAIL(r->error, "expected \"by hand\"");
    }

    /* "inputs" ends the header. */
    static const int required[] = {GAME, LEVEL, SEED};
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (!r->seen[required[i]])
            return FAIL(r->error, "there is no \"%s\" line before the inputs",
                        header_keys[required[i]]);
    r->stage = IN_STEPS;
    return true;
}

static bool read_start(reader *r) {
    uint64_t version;
    if (!take(r, "foothold") || !take(r, "replay"))
        return FAIL(r->error, "is not a replay: it does not start with \"foothold replay\"");
    if (!read_count(r, "the version", 1, UINT32_MAX, &version)) return false;
    r->stage = IN_HEADER;
    return version <= REPLAY_VERSION ||
           FAIL(r->error,
                "replay version %" PRIu64 " needs a newer Foothold; this one reads version %d",
                version, REPLAY_VERSION);
}

static bool read_button(reader *r, replay_step *step) {
    string_list *buttons = &r->out->buttons;
    const char *name = r->next++->value;
    int button = string_list_find(buttons, name);
    if (button < 0) {
        if (buttons->count == PROJECT_MOST_BUTTONS)
            return FAIL(r->error, "there are more than %d buttons", PROJECT_MOST_BUTTONS);
        button = (int)buttons->count;
        string_list_add(buttons, name);
    }
    step->held |= 1u << button;
    return true;
}

static bool read_step(reader *r) {
    uint64_t ticks;
    if (!read_count(r, "the number of ticks", 1, REPLAY_MOST_TICKS, &ticks)) return false;
    r->ticks += ticks;
    if (r->ticks > REPLAY_MOST_TICKS)
        return FAIL(r->error, "the inputs run for more than %d ticks", REPLAY_MOST_TICKS);
    replay_step step = {.ticks = (uint32_t)ticks, .line = r->file.line};
    bool idle = take(r, "-");
    while (!(step.placed = take(r, "@")) && !idle && r->next < r->end)
        if (!read_button(r, &step)) return false;
    if (!idle && !step.held)
        return FAIL(r->error, "expected buttons after the ticks, or - for none");
    if (step.placed) {
        uint64_t room = 0;
        if (!read_number(r, "x", &step.x) || !read_number(r, "y", &step.y)) return false;
        if (take(r, "room") && !read_count(r, "the room", 0, UINT32_MAX, &room)) return false;
        step.x = replay_round(step.x);
        step.y = replay_round(step.y);
        step.room = (uint32_t)room;
    }
    LIST_PUSH(&r->out->steps, step);
    return true;
}

static bool read_end(reader *r) {
    const char *names[REPLAY_HANG + 1];
    for (size_t i = 0; i < COUNT_OF(names); i++) names[i] = replay_end_name((replay_end)i);
    size_t end = 0;
    while (end < COUNT_OF(names) && !take(r, names[end])) end++;
    if (end == COUNT_OF(names)) {
        const char *typed = expect(r, "the ending");
        return typed && suggest_unknown(r->error, "ending", typed, names, COUNT_OF(names));
    }
    r->out->end = (replay_end)end;
    uint64_t total;
    if (!read_count(r, "the total of ticks", 0, REPLAY_MOST_TICKS, &total)) return false;
    r->stage = AFTER_END;
    return total == r->ticks ||
           FAIL(r->error,
                "the total is %" PRIu64 " ticks, but the inputs add up to %" PRIu64
                "; a line is lost or damaged, or an edit needs a new total",
                total, r->ticks);
}

static bool read_words(reader *r) {
    if (r->stage == AT_START) return read_start(r);
    if (r->stage == IN_HEADER) return read_header(r);
    if (r->stage == IN_STEPS) return take(r, "end") ? read_end(r) : read_step(r);
    return FAIL(r->error, "there is text after the \"end\" line");
}

static bool read_line(reader *r, const char *line) {
    if (r->stage == IN_HEADER && string_starts_with(line, REPLAY_LEVEL_HASH))
        r->out->level_hash = strtoull(line + strlen(REPLAY_LEVEL_HASH), NULL, 16);
    word_list words = {0};
    bool ok = split_words(line, &words, r->error);
    if (ok && words.count) {
        r->next = words.items;
        r->end = words.items + words.count;
        ok = read_words(r) &&
             (r->next == r->end || FAIL(r->error, "unexpected \"%.200s\"", r->next->value));
    }
    for (size_t i = 0; i < words.count; i++) free(words.items[i].value);
    LIST_FREE(&words);
    return ok;
}

bool replay_parse(const char *path, const char *bytes, size_t size, replay *out,
                  struct error *error) {
    *out = (replay){0};
    if (size > REPLAY_MOST_BYTES)
        return FAIL(error, "%s: is larger than the limit of %d bytes", path, REPLAY_MOST_BYTES);
    reader r = {.out = out, .error = error};
    bool ok = source_open(path, bytes, size, &r.file, error);
    for (const char *line; ok && (line = source_next(&r.file));) ok = read_line(&r, line);
    if (ok && r.stage == AT_START) ok = FAIL(error, "is not a replay: it is empty");
    if (ok && r.stage != AFTER_END)
        ok = FAIL(error, "the replay is cut short: it has no \"end\" line");
    if (!ok) source_prefix_error(&r.file, error);
    source_free(&r.file);
    return ok;
}

bool replay_read(const char *path, replay *out, struct error *error) {
    *out = (replay){0};
    text content = {0};
    bool ok = file_read(path, REPLAY_MOST_BYTES, &content, error) &&
              replay_parse(path, content.items, content.count, out, error);
    LIST_FREE(&content);
    return ok;
}
