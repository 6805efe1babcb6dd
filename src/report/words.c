#include "report/words.h"

#include <inttypes.h>
#include <string.h>

#include "base/path.h"
#include "result/json.h"

char *json_to_words(const json_t *value) {
    return json_is_string(value) ? string_copy(json_string_value(value))
                                 : json_to_text(value, false);
}

char *result_level_and_seed(const struct result *result) {
    const char *level = result->level ? result->level : "";
    uint64_t seed;
    return result_seed(result, &seed) ? string_format("%s, seed %" PRIu64, level, seed)
                                      : string_copy(level);
}

char *result_title(const struct result *result) {
    static const char *const keys[] = {"mutant", "param", "direction", "bot", "target"};
    bool about_level =
        !json_object_get(result->details, "mutant") && !json_object_get(result->details, "param");
    text out = {0};
    char *level = result_level_and_seed(result);
    if (about_level) text_printf(&out, "%s", result->level ? level : "the game");
    free(level);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *value = json_text_at(result->details, keys[i]);
        if (value) text_printf(&out, "%s%s", out.count ? ", " : "", value);
    }
    json_t *variant = about_level ? json_object_get(result->details, "variant") : NULL;
    for (void *at = json_object_iter(variant); at; at = json_object_iter_next(variant, at)) {
        char *shown = json_to_words(json_object_iter_value(at));
        text_printf(&out, "%s%s=%s", out.count ? ", " : "", json_object_iter_key(at), shown);
        free(shown);
    }
    return text_take(&out);
}

bool note_is_cause(const struct result *result, const char *note) {
    const json_t *blame = json_object_get(result->details, "blame");
    return blame && strstr(note, BLAME_WORDS) == note && !json_object_get(blame, "unsettled") &&
           !json_object_get(blame, "enough");
}

string_list result_lines(const struct result *result, const char *folder) {
    string_list lines = {0};
    string_list_add(&lines, result->message);
    string_list_append(&lines, &result->notes);
    for (size_t i = 0; i < result->approximated.count; i++)
        LIST_PUSH(&lines, string_format("~ %s", result->approximated.items[i]));
    if (!result->replay_path) return lines;
    char *command = result_replay_command(result, folder);
    LIST_PUSH(&lines, string_format("$ %s", command));
    free(command);
    return lines;
}

char *result_replay_command(const struct result *result, const char *folder) {
    char *path = path_join(folder, result->replay_path);
    text command = {0};
    text_printf(&command, "foothold replay %s", *path == '-' ? "-- " : "");
    text_add_shell_word(&command, path);
    free(path);
    return text_take(&command);
}

void text_add_option(text *line, const char *name, const char *value) {
    if (!value) return;
    if (name) text_printf(line, " %s", name);
    text_printf(line, " ");
    text_add_shell_word(line, value);
}

void text_add_escaped(text *out, const char *string, const char *special, escape_style style) {
    char *shown = string_printable(string);
    for (const char *c = shown; *c; c++) {
        if (strchr(special, *c)) {
            text_printf(out, style == ESCAPE_PERCENT ? "%%%02X" : "&#%d;", *c);
        } else {
            text_add(out, c, 1);
        }
    }
    free(shown);
}
