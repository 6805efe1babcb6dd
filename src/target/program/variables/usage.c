#include "target/program/variables/usage.h"

#include <ctype.h>
#include <dwarf.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"
#include "target/program/variables/lookup.h"

enum { LARGEST_SOURCE = 16 << 20 };

/* Folders and files of libraries that are built along with a game, by how their names begin. */
static const char *const libraries[] = {
    "_deps/",      "deps/",    "extern/", "external/", "vendor",  "third_party", "thirdparty",
    "third-party", "3rdparty", "raylib/", "raylib.h",  "raylib-", "raygui",      "sdl/",
    "sdl2/",       "sdl3/",    "glfw/",   "imgui",     "stb_"};

typedef struct tally {
    usage usage;
    const char *file; /* the last in which it was assigned */
    unsigned values_there;
    unsigned assigned_in; /* the number of the last such function */
} tally;

static LIST(tally *) tallies;
static table by_name, values_seen, files_read;

static tally *tally_of(const char *name, size_t length, bool as_member) {
    bool is_new;
    uint32_t *place = table_put(&by_name, hash_add(hash_bytes(name, length), as_member), &is_new);
    if (is_new) {
        *place = (uint32_t)tallies.count;
        LIST_PUSH(&tallies, memory_new(1, sizeof(tally)));
    }
    return tallies.items[*place];
}

/* Tokens. */

typedef struct token {
    const char *start;
    size_t length;
    int line;
} token;

typedef LIST(token) token_list;

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character & 0x80;
}

static bool is_word(const token *self) {
    return is_word_character(*self->start) && !isdigit((unsigned char)*self->start);
}

/* Whether it is one of `choices`, each of which is followed by a space. */
static bool is_any(const token *self, const char *choices) {
    for (; *choices; choices = strchr(choices, ' ') + 1)
        if (strncmp(choices, self->start, self->length) == 0 && choices[self->length] == ' ')
            return true;
    return false;
}

static size_t token_length(const char *at) {
    const char *end = at + 1;
    if (isdigit((unsigned char)at[*at == '.'])) {
        while (is_word_character(*end) || *end == '.' || *end == '\'' ||
               ((*end == '-' || *end == '+') && tolower((unsigned char)end[-1]) == 'e'))
            end++;
    } else if (is_word_character(*at)) {
        while (is_word_character(*end)) end++;
    } else if (*at == '"' || *at == '\'') {
        while (*end && *end != *at && *end != '\n') end += *end == '\\' && end[1] ? 2 : 1;
        end += *end == *at;
    } else {
        end += (*end == *at && strchr("+-&|<>:", *at)) || (*at == '-' && *end == '>');
        end += *end == '=' && strchr("+-*/%&|^<>=!", *at);
    }
    return (size_t)(end - at);
}

/* Semicolons stand at both ends, so that a token's neighbours can always be looked at. */
enum { MARGIN = 3 };

static token_list split(const char *source) {
    token_list tokens = {0};
    int line = 1;
    for (int i = 0; i < MARGIN; i++) LIST_PUSH(&tokens, (token){";", 1, line});
    for (const char *at = source, *end; *at; at = end) {
        if (isspace((unsigned char)*at)) {
            end = at + 1;
        } else if (at[0] == '/' && at[1] == '/') {
            end = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : strchr(at, '\0');
        } else {
            end = at + token_length(at);
            LIST_PUSH(&tokens, (token){at, (size_t)(end - at), line});
        }
        while (at < end) line += *at++ == '\n';
    }
    for (int i = 0; i < MARGIN; i++) LIST_PUSH(&tokens, (token){";", 1, line});
    return tokens;
}

/* The token that ends the expression at `first`. */
static const token *end_of_expression(const token *first) {
    for (int depth = 0; *first->start != ';'; first++) {
        depth += is_any(first, "( [ { ") - is_any(first, ") ] } ");
        if (depth < 0 || (depth == 0 && *first->start == ',')) break;
    }
    return first;
}

/* Uses. */

typedef struct reading {
    const char *path;
    unsigned function; /* its number, or 0 outside one; what follows a loop's head has another */
    bool is_in_main;
} reading;

static void note_value(tally *self, const token *first, const token *end, const reading *in) {
    uint64_t hash = hash_add((uintptr_t)self, (uintptr_t)in->path);
    for (const token *each = first; each < end; each++)
        hash = hash_add(hash, hash_bytes(each->start, each->length));
    if (self->file != in->path) self->values_there = 0;
    self->values_there += table_add(&values_seen, hash);

    bool is_negative = is_any(first, "- ");
    const token *number = first + is_negative;
    bool is_literal =
        number + 1 == end && isdigit((unsigned char)number->start[*number->start == '.']);
    double literal = is_literal ? strtod(number->start, NULL) * (is_negative ? -1 : 1) : 0;
    usage *uses = &self->usage;
    uses->is_cleared = uses->is_cleared || (is_literal && literal == 0);
    uses->literal = !self->file || uses->literal == literal ? literal : 0;
    if (self->values_there > uses->values) uses->values = self->values_there;
    self->file = in->path;
    self->assigned_in = in->function;
}

static void note_name(const token *name, const reading *in) {
    const token *before = name - 1, *after = name + 1;
    bool is_member = is_any(before, ". -> ");
    bool is_designator = is_member && is_any(before - 1, "{ , ");
    bool is_declared = is_word(before) && !is_any(before, "return else do case ");
    if (!in->function && is_any(before, ", ") && is_any(after, ", ; ")) is_declared = true;
    if (is_any(after, ". -> :: ")) return; /* the last name of a chain stands for all of it */
    while (is_any(before, ". -> :: ") && is_word(before - 1)) before -= 2;

    tally *self = tally_of(name->start, name->length, is_member);
    bool is_given = is_any(after, "= ") || (is_declared && is_any(after, "{ ( "));
    bool is_write = is_any(before, "& >> ");
    if (is_any(after, "++ -- += -= *= /= %= &= |= ^= <<= >>= ") || is_any(before, "++ -- ")) {
        self->usage.is_stepped = true;
    } else if (is_given && (is_declared || is_designator || !in->function)) {
        self->usage.is_initialised = true;
        is_write = !in->function || in->is_in_main || is_designator;
    } else if (is_given) {
        note_value(self, after + 1, end_of_expression(after + 1), in);
        is_write = true;
    } else if (!is_declared && (!in->function || self->assigned_in != in->function)) {
        self->usage.is_read = true;
    }
    if (is_write)
        LIST_PUSH(&self->usage.writes,
                  (source_lines){in->path, name->line, end_of_expression(after)->line, !is_given});
}

static void read_source(const char *path, const char *source) {
    static unsigned functions;
    token_list tokens = split(source);
    reading in = {.path = path};
    int depth = 0; /* within a function */
    for (size_t i = MARGIN; i + MARGIN < tokens.count; i++) {
        const token *each = &tokens.items[i];
        if (is_word(each)) {
            if (!depth && is_any(each, "main ")) in.is_in_main = true;
            if (depth && is_any(each, "for while do ")) in.function = ++functions;
            note_name(each, &in);
        } else if (*each->start == '{' &&
                   (depth || is_any(each - 1, ") } const override noexcept final "))) {
            if (!depth++) in.function = ++functions;
        } else if (*each->start == '}' && depth && !--depth) {
            in = (reading){.path = path};
        }
    }
    LIST_FREE(&tokens);
}

/* Files. */

/* Only the folders that a file does not share with main's say whose it is. */
static bool is_games_file(const char *path) {
    static char *home;
    if (!home) {
        name_entry *entry_point = lookup_name("", "main");
        home = entry_point ? die_source(&entry_point->die, die_file(&entry_point->die))
                           : string_copy("");
    }
    const char *part = path;
    for (size_t i = 0; path[i] && path[i] == home[i]; i++)
        if (path[i] == '/') part = path + i;
    for (; part; part = strchr(part + 1, '/'))
        for (size_t i = 0; i < COUNT_OF(libraries); i++)
            if (strncasecmp(part + 1, libraries[i], strlen(libraries[i])) == 0) return false;
    return !is_system_path(path);
}

static void read_unit(Dwarf_Die *unit) {
    static string_list paths;
    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(unit, &files, &count) != 0) return;
    for (size_t i = 0; i < count; i++) {
        const char *name = dwarf_filesrc(files, i, NULL, NULL);
        if (!name || is_system_path(name)) continue;
        char *path = die_source(unit, name);
        text content = {0};
        if (table_add(&files_read, hash_string(path)) && is_games_file(path) &&
            file_read(path, LARGEST_SOURCE, &content, &(struct error){0}) && content.count) {
            string_list_add(&paths, path);
            read_source(LIST_LAST(&paths), content.items);
        }
        LIST_FREE(&content);
        free(path);
    }
}

const usage *usage_of(const char *name, bool as_member) {
    static size_t units_read;
    while (units_read < units.count) read_unit(&units.items[units_read++].die);
    return &tally_of(name, strlen(name), as_member)->usage;
}

bool usage_is_games(Dwarf_Die *die) {
    char *path = die_source(die, die_file(die));
    bool is_games = *path && is_games_file(path);
    free(path);
    return is_games;
}

bool usage_has_source(Dwarf_Die *die) {
    char *path = die_source(die, die_file(die));
    bool exists = file_exists(path);
    free(path);
    return exists;
}
