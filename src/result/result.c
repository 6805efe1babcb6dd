#include "result/result.h"

#include <string.h>

#include "result/json.h"

struct result *results_add(results *list, const char *check, const char *level) {
    struct result *result = memory_new(1, sizeof *result);
    *result = (struct result){.check = string_copy(check),
                              .level = string_copy(level),
                              .kind = string_copy(""),
                              .message = string_copy(""),
                              .details = json_object()};
    LIST_PUSH(list, result);
    return result;
}

void results_take(results *list, results *from) {
    for (size_t i = 0; i < from->count; i++) LIST_PUSH(list, from->items[i]);
    LIST_FREE(from);
}

results results_split_off(results *list, size_t first) {
    results rest = {0};
    for (size_t i = first; i < list->count; i++) LIST_PUSH(&rest, list->items[i]);
    list->count = first;
    return rest;
}

void results_free(results *list) {
    for (size_t i = 0; i < list->count; i++) {
        struct result *result = list->items[i];
        free(result->check);
        free(result->level);
        free(result->kind);
        free(result->message);
        string_list_free(&result->notes);
        string_list_free(&result->approximated);
        free(result->replay_text);
        free(result->replay_path);
        string_list_free(&result->routes);
        json_decref(result->details);
        free(result);
    }
    LIST_FREE(list);
}

void result_judge(struct result *result, outcome verdict, const char *kind, const char *format,
                  ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = string_vformat(format, arguments), *own_kind = string_copy(kind);
    va_end(arguments);
    free(result->message);
    free(result->kind);
    result->outcome = verdict;
    result->kind = own_kind;
    result->message = message;
}

void result_note(struct result *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(&result->notes, string_vformat(format, arguments));
    va_end(arguments);
}

void result_note_lines(struct result *result, const char *lines) {
    for (size_t length; lines && *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        result_note(result, "%.*s", (int)length, lines);
    }
}

void result_approximate(struct result *result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    LIST_PUSH(&result->approximated, string_vformat(format, arguments));
    va_end(arguments);
}

void result_set_replay(struct result *result, const replay *recorded) {
    text content = {0};
    replay_format(recorded, &content);
    free(result->replay_text);
    result->replay_text = text_take(&content);
}

bool result_read_replay(const struct result *result, const string_list *buttons, replay *out,
                        struct error *error) {
    const char *name = result->replay_path ? result->replay_path : result->check,
               *content = result->replay_text ? result->replay_text : "";
    return replay_parse(name, content, strlen(content), out, error) &&
           replay_bind(out, name, buttons, error);
}

void result_detail(struct result *result, const char *key, json_t *value) {
    json_object_set_new(result->details, key, value);
}

bool result_is(const struct result *result, const char *check, outcome verdict) {
    return result->outcome == verdict && strcmp(result->check, check) == 0;
}

const char *outcome_name(outcome verdict) {
    static const char *const names[OUTCOMES] = {"unknown", "pass", "fail", "skipped"};
    return names[verdict];
}

void result_judge_ending(struct result *result, worker_end end, const char *cause) {
    static const char *const kinds[] = {[WORKER_FAULT] = "error",
                                        [WORKER_REFUSED] = KIND_REFUSED,
                                        [WORKER_CRASHED] = "crash",
                                        [WORKER_HUNG] = "hang",
                                        [WORKER_OUT_OF_MEMORY] = "memory"};
    outcome verdict = worker_end_is_games_fault(end) ? OUTCOME_FAIL : OUTCOME_UNKNOWN;
    size_t first = strcspn(cause, "\n");
    result_judge(result, verdict, kinds[end], "%.*s", (int)first, cause);
    if (cause[first]) result_note_lines(result, cause + first + 1);
}

position position_at_end(const replay *recorded) {
    for (size_t i = recorded->steps.count; i--;) {
        const replay_step *step = &recorded->steps.items[i];
        if (step->placed) return (position){true, step->x, step->y, step->room};
    }
    return (position){0};
}

bool results_have_finding(const results *list) {
    for (size_t i = 0; i < list->count; i++)
        if (result_is_finding(list->items[i])) return true;
    return false;
}

bool result_is_finding(const struct result *result) {
    return result->outcome == OUTCOME_FAIL || result->outcome == OUTCOME_UNKNOWN;
}

bool result_is_remarkable(const struct result *result) {
    return result_is_finding(result) || strcmp(result->kind, KIND_SHORTCUT) == 0;
}

bool result_seed(const struct result *result, uint64_t *seed) {
    const json_t *value = json_object_get(result->details, "seed");
    if (value && seed) *seed = json_to_seed(value);
    return value != NULL;
}

const struct result *results_find_kind(const results *list, const char *kind) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i]->kind, kind) == 0) return list->items[i];
    return NULL;
}
