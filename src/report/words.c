#include "report/words.h"

#include "checks/json.h"
#include "report/terminal.h"

static void add_variant(text *out, json_t *variant) {
    for (void *each = json_object_iter(variant); each;
         each = json_object_iter_next(variant, each)) {
        const json_t *value = json_object_iter_value(each);
        char *shown = json_is_string(value) ? string_copy(json_string_value(value))
                                            : json_to_text(value, false);
        text_printf(out, "%s%s=%s", out->count ? ", " : "", json_object_iter_key(each), shown);
        free(shown);
    }
}

char *result_title(const result *made) {
    static const char *const keys[] = {"mutant", "param", "direction", "bot"};
    bool about_level =
        !json_object_get(made->details, "mutant") && !json_object_get(made->details, "param");
    text out = {0};
    if (about_level) text_printf(&out, "%s", made->level ? made->level : "the game");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *value = json_string_value(json_object_get(made->details, keys[i]));
        if (value) text_printf(&out, "%s%s", out.count ? ", " : "", value);
    }
    if (about_level) add_variant(&out, json_object_get(made->details, "variant"));
    return text_take(&out);
}

string_list result_lines(const result *made, const char *folder) {
    string_list lines = {0};
    string_list_add(&lines, made->message);
    for (size_t i = 0; i < made->notes.count; i++) string_list_add(&lines, made->notes.items[i]);
    for (size_t i = 0; i < made->approximated.count; i++)
        LIST_PUSH(&lines, string_format("~ %s", made->approximated.items[i]));
    if (!made->replay_path) return lines;
    char *command = result_replay_command(made, folder);
    LIST_PUSH(&lines, string_format("$ %s", command));
    free(command);
    return lines;
}
