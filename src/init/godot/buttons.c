#include "init/godot/buttons.h"

#include <ctype.h>
#include <string.h>

#include "init/match.h"

#define STRING_LITERAL "[\"']([^\"'\n]+)[\"']"

enum { MOST_BUTTONS = 8 }; /* each one slows the search */

/* The usual buttons, in the order that they are written. An input takes the first name that fits
 * it and is free. Jump has three rows, since many games jump with accept or up. */
static const struct {
    const char *name, *pattern;
} usual[] = {
    {"left", "(?i)^(left|KEY_LEFT|KEY_A)$"},
    {"right", "(?i)^(right|KEY_RIGHT|KEY_D)$"},
    {"jump", "(?i)^jump$"},
    {"jump", "(?i)jump|^(accept|select|space|KEY_SPACE)$"},
    {"jump", "(?i)^(up|KEY_UP|KEY_W)$"},
    {"up", "(?i)^(up|KEY_UP|KEY_W)$"},
    {"down", "(?i)^(down|KEY_DOWN|KEY_S)$"},
};

static const char *const prefixes =
    "(?i)^(((ui|move|walk|go|climb|player|p[0-9]|player_?[0-9])[_ -]|move)+)";
static const char *const moves =
    "(?i)dash|run|sprint|climb|crouch|duck|slide|roll|glide|grab|interact|KEY_SHIFT";
static const char *const never_played = "(?i)pause|menu|screen|quit|restart|reset|retry|reload|"
                                        "cancel|mute|zoom|^KEY_(ESCAPE|F[0-9]+|R|P)$|"
                                        "debug|cheat|god|no_?clip|skip|^next(_?level)?$";

char *gdscript_quote(const char *string) {
    text out = {0};
    text_printf(&out, "\"");
    for (const char *at = string; *at; at++) {
        if ((unsigned char)*at < ' ') {
            text_printf(&out, "\\u%04x", *at);
        } else {
            text_printf(&out, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
        }
    }
    text_printf(&out, "\"");
    return text_take(&out);
}

/* The action that a string stands for, or NULL. Games for two players add a prefix or a suffix to
 * it at run time, and then the first player's is taken. */
static const char *find_action(const godot_outline *project, const char *word) {
    if (string_list_find(&project->actions, word) >= 0 || match_any(word, "^ui_\\w+$")) return word;
    const char *found = NULL;
    for (size_t i = 0; i < project->actions.count; i++) {
        const char *action = project->actions.items[i];
        if (strlen(word) > 1 && strstr(action, word) && (!found || strcmp(action, found) < 0))
            found = action;
    }
    for (size_t i = 0; !found && i < project->scripts.count; i++)
        if (strstr(project->scripts.items[i].code, "InputMap.add_action(")) found = word;
    return found;
}

/* Adds the actions that `code` asks about. Where it asks by a variable, any that it names count. */
static void find_actions(const godot_outline *project, const char *code, string_list *actions) {
    string_list calls = {0}, words = {0};
    match_all(
        code,
        "(\\b(is_action\\w*|get_axis|get_vector|get_action_\\w+)\\(([^()]|\n|\\([^()]*\\))*\\))",
        &calls);
    bool by_variable = false;
    for (size_t i = 0; i < calls.count; i++) {
        by_variable |= !strpbrk(calls.items[i], "\"'");
        match_all(calls.items[i], STRING_LITERAL, &words);
    }
    size_t asked = words.count;
    if (by_variable) match_all(code, STRING_LITERAL, &words);
    for (size_t i = 0; i < words.count; i++) {
        const char *action = find_action(project, words.items[i]);
        bool declared = string_list_find(&project->actions, words.items[i]) >= 0 ||
                        match_any(words.items[i], "^ui_");
        if (action && (i < asked || declared) && string_list_find(actions, action) < 0)
            string_list_add(actions, action);
    }
    string_list_free(&words);
    string_list_free(&calls);
}

/* "Move Left" and "p1_left" give "left". A key stays as it is. */
static char *bare_name(const char *input, bool is_key) {
    if (is_key) return string_copy(input);
    char *prefix = match_first(input, prefixes);
    char *name = string_copy(input + (prefix && input[strlen(prefix)] ? strlen(prefix) : 0));
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? (char)tolower((unsigned char)*at) : '_';
    free(prefix);
    return name;
}

static bool add_button(godot_buttons *buttons, const char *name, const char *input) {
    if (buttons->names.count == MOST_BUTTONS || string_list_find(&buttons->names, name) >= 0 ||
        string_list_find(&buttons->inputs, input) >= 0)
        return false;
    string_list_add(&buttons->names, name);
    string_list_add(&buttons->inputs, input);
    return true;
}

godot_buttons buttons_guess(const godot_outline *project, const char *code) {
    string_list read = {0}, names = {0}, inputs = {0};
    find_actions(project, code, &read);
    size_t action_count = read.count;
    if (match_any(code, "key\\w*_pressed\\(|keycode"))
        match_all(code, "\\b(KEY_([A-Z0-9]|LEFT|RIGHT|UP|DOWN|SPACE|SHIFT|CTRL|ENTER))\\b", &read);
    for (size_t i = 0; i < read.count; i++) {
        const char *input = read.items[i];
        if (match_any(input, never_played)) continue;
        LIST_PUSH(&names, bare_name(input, i >= action_count));
        LIST_PUSH(&inputs, i < action_count ? gdscript_quote(input) : string_copy(input));
    }

    godot_buttons buttons = {0};
    for (size_t row = 0; row < COUNT_OF(usual); row++)
        for (size_t i = 0; i < names.count; i++)
            if (match_any(names.items[i], usual[row].pattern))
                add_button(&buttons, usual[row].name, inputs.items[i]);
    /* Every input is kept, since one that is missing can make a level look impossible. Where the
     * names tell nothing, as in another language, none is doubted. */
    bool understood = string_list_find(&buttons.names, "right") >= 0 &&
                      string_list_find(&buttons.names, "jump") >= 0;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *input = inputs.items[i];
        if (string_list_find(&buttons.inputs, input) >= 0) continue;
        if (!add_button(&buttons, name, input)) {
            string_list_add(&buttons.left_out, input);
        } else if (understood && !match_any(name, moves)) {
            string_list_add(&buttons.doubtful, input);
        }
    }
    string_list_free(&inputs);
    string_list_free(&names);
    string_list_free(&read);
    return buttons;
}

void buttons_free(godot_buttons *buttons) {
    string_list_free(&buttons->names);
    string_list_free(&buttons->inputs);
    string_list_free(&buttons->doubtful);
    string_list_free(&buttons->left_out);
}
