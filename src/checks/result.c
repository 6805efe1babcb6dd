#include "checks/result.h"

#include <string.h>

result *results_add(results *list, const char *check, const char *level) {
    result *made = memory_new(1, sizeof *made);
    *made = (result){.check = string_copy(check),
                     .level = string_copy(level),
                     .kind = string_copy(""),
                     .message = string_copy(""),
                     .details = json_object()};
    LIST_PUSH(list, made);
    return made;
}

void results_take(results *list, results *from) {
    for (size_t i = 0; i < from->count; i++) LIST_PUSH(list, from->items[i]);
    LIST_FREE(from);
}

static void result_free(result *made) {
    free(made->check);
    free(made->level);
    free(made->kind);
    free(made->message);
    string_list_free(&made->notes);
    string_list_free(&made->approximated);
    free(made->replay_text);
    free(made->replay_path);
    json_decref(made->details);
    free(made);
}

void results_free(results *list) {
    for (size_t i = 0; i < list->count; i++) result_free(list->items[i]);
    LIST_FREE(list);
}

void result_judge(result *made, outcome verdict, const char *kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = string_vformat(format, arguments), *own_kind = string_copy(kind);
    va_end(arguments);
    free(made->message);
    free(made->kind);
    made->outcome = verdict;
    made->kind = own_kind;
    made->message = message;
}

void result_note(result *made, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(&made->notes, string_vformat(format, arguments));
    va_end(arguments);
}

void result_approximate(result *made, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(&made->approximated, string_vformat(format, arguments));
    va_end(arguments);
}

void result_set_replay(result *made, const replay *recorded) {
    text content = {0};
    replay_format(recorded, &content);
    free(made->replay_text);
    made->replay_text = text_take(&content);
}

bool result_read_replay(const result *made, const string_list *buttons, replay *out, error *why) {
    const char *name = made->replay_path ? made->replay_path : made->check,
               *content = made->replay_text ? made->replay_text : "";
    return replay_parse(name, content, strlen(content), out, why) &&
           replay_bind(out, name, buttons, why);
}

void result_detail(result *made, const char *key, json_t *value) {
    json_object_set_new(made->details, key, value);
}

bool result_is(const result *made, const char *check, outcome verdict) {
    return made->outcome == verdict && strcmp(made->check, check) == 0;
}

const char *outcome_name(outcome verdict) {
    static const char *const names[OUTCOMES] = {"unknown", "pass", "fail", "skipped"};
    return names[verdict];
}
