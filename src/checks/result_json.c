/* A result as a JSON object, and as bytes between processes. */
#include <math.h>
#include <string.h>

#include "checks/json.h"
#include "checks/result.h"

static json_t *json_of_position(position at) {
    json_t *object = json_pack("{so so}", "x", json_of_figure(at.x), "y", json_of_figure(at.y));
    if (at.room) json_object_set_new(object, "room", json_integer(at.room));
    return object;
}

json_t *result_to_json(const result *made) {
    json_t *object =
        json_pack("{so so ss so so}", "check", json_of_text(made->check), "level",
                  json_of_text(made->level), "outcome", outcome_name(made->outcome), "kind",
                  json_of_text(made->kind), "message", json_of_text(made->message));
    if (made->at.known && isfinite(made->at.x + made->at.y))
        json_object_set_new(object, "at", json_of_position(made->at));
    if (made->replay_path) json_object_set_new(object, "replay", json_of_text(made->replay_path));
    json_object_set_new(object, "ticks", json_integer((json_int_t)made->ticks));
    json_object_set_new(object, "seconds", json_of_number(round(made->seconds * 1000) / 1000));
    if (made->notes.count) json_object_set_new(object, "notes", json_of_texts(&made->notes));
    if (made->approximated.count)
        json_object_set_new(object, "approximated", json_of_texts(&made->approximated));
    json_object_update(object, made->details);
    return object;
}

static void read_texts(const json_t *array, string_list *out) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *line = json_string_value(json_array_get(array, i));
        if (line) string_list_add(out, line);
    }
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

result *results_add_json(results *list, const json_t *object) {
    static const char *const common[] = {"check",  "level", "outcome", "kind",  "message",     "at",
                                         "replay", "ticks", "seconds", "notes", "approximated"};
    const char *check = text_at(object, "check"), *named = text_at(object, "outcome");
    const char *kind = text_at(object, "kind"), *message = text_at(object, "message");
    int verdict = 0;
    while (named && verdict < OUTCOMES && strcmp(named, outcome_name((outcome)verdict)) != 0)
        verdict++;
    if (!check || !named || !kind || !message || verdict == OUTCOMES) return NULL;

    result *made = results_add(list, check, text_at(object, "level"));
    result_judge(made, (outcome)verdict, kind, "%s", message);
    const json_t *at = json_object_get(object, "at");
    made->at = (position){at != NULL, number_at(at, "x"), number_at(at, "y"),
                          (uint32_t)json_integer_value(json_object_get(at, "room"))};
    made->replay_path = string_copy(text_at(object, "replay"));
    made->ticks = (uint64_t)json_integer_value(json_object_get(object, "ticks"));
    made->seconds = number_at(object, "seconds");
    read_texts(json_object_get(object, "notes"), &made->notes);
    read_texts(json_object_get(object, "approximated"), &made->approximated);
    json_object_update(made->details, (json_t *)object);
    for (size_t i = 0; i < COUNT_OF(common); i++) json_object_del(made->details, common[i]);
    return made;
}

void wire_put_results(text *out, const results *list) {
    WIRE_PUT(out, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const result *made = list->items[i];
        json_t *object = result_to_json(made);
        char *written = json_to_text(object, false);
        wire_put_string(out, written);
        wire_put_string(out, made->level ? made->level : ""); /* its bytes, UTF-8 or not */
        wire_put_string(out, made->replay_text ? made->replay_text : "");
        free(written);
        json_decref(object);
    }
}

/* Replaces `*field` with the next string, in which empty stands for NULL. */
static void get_optional(wire *in, char **field) {
    free(*field);
    *field = wire_get_string(in);
    if (**field) return;
    free(*field);
    *field = NULL;
}

void wire_get_results(wire *in, results *list) {
    size_t count;
    WIRE_GET(in, count);
    for (size_t i = 0; i < count && !in->cut_short; i++) {
        char *written = wire_get_string(in);
        json_t *object = json_loads(written, 0, NULL);
        result *made = results_add_json(list, object);
        if (made) {
            get_optional(in, &made->level);
            get_optional(in, &made->replay_text);
        } else {
            in->cut_short = true;
        }
        json_decref(object);
        free(written);
    }
}
