/* A result as a JSON object, and as bytes between processes. */
#include <math.h>
#include <string.h>

#include "result/json.h"
#include "result/result.h"

json_t *result_to_json(const struct result *result) {
    json_t *object =
        json_pack("{so so ss so so}", "check", json_of_text(result->check), "level",
                  json_of_text(result->level), "outcome", outcome_name(result->outcome), "kind",
                  json_of_text(result->kind), "message", json_of_text(result->message));
    if (result->at.known && isfinite(result->at.x + result->at.y))
        json_object_set_new(object, "at",
                            json_pack("{so so so*}", "x", json_of_figure(result->at.x), "y",
                                      json_of_figure(result->at.y), "room",
                                      result->at.room ? json_integer(result->at.room) : NULL));
    if (result->replay_path)
        json_object_set_new(object, "replay", json_of_text(result->replay_path));
    json_object_set_new(object, "ticks", json_integer((json_int_t)result->ticks));
    json_object_set_new(object, "seconds", json_of_number(round(result->seconds * 1000) / 1000));
    if (result->notes.count) json_object_set_new(object, "notes", json_of_texts(&result->notes));
    if (result->approximated.count)
        json_object_set_new(object, "approximated", json_of_texts(&result->approximated));
    json_object_update(object, result->details);
    return object;
}

static void read_texts(const json_t *array, string_list *out) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *line = json_string_value(json_array_get(array, i));
        if (line) string_list_add(out, line);
    }
}

struct result *results_add_json(results *list, const json_t *object) {
    static const char *const common[] = {"check",  "level", "outcome", "kind",  "message",     "at",
                                         "replay", "ticks", "seconds", "notes", "approximated"};
    const char *check = json_text_at(object, "check"), *named = json_text_at(object, "outcome");
    const char *kind = json_text_at(object, "kind"), *message = json_text_at(object, "message");
    int verdict = 0;
    while (named && verdict < OUTCOMES && strcmp(named, outcome_name((outcome)verdict)) != 0)
        verdict++;
    if (!check || !named || !kind || !message || verdict == OUTCOMES) return NULL;

    struct result *result = results_add(list, check, json_text_at(object, "level"));
    result_judge(result, (outcome)verdict, kind, "%s", message);
    const json_t *at = json_object_get(object, "at");
    result->at = (position){at != NULL, json_number_at(at, "x"), json_number_at(at, "y"),
                            (uint32_t)json_integer_value(json_object_get(at, "room"))};
    result->replay_path = string_copy(json_text_at(object, "replay"));
    result->ticks = (uint64_t)json_integer_value(json_object_get(object, "ticks"));
    result->seconds = json_number_at(object, "seconds");
    read_texts(json_object_get(object, "notes"), &result->notes);
    read_texts(json_object_get(object, "approximated"), &result->approximated);
    json_object_update(result->details, (json_t *)object);
    for (size_t i = 0; i < COUNT_OF(common); i++) json_object_del(result->details, common[i]);
    return result;
}

void wire_put_results(text *out, const results *list) {
    WIRE_PUT(out, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const struct result *result = list->items[i];
        json_t *object = result_to_json(result);
        char *written = json_to_text(object, false);
        wire_put_string(out, written);
        wire_put_optional(out, result->level); /* its bytes, UTF-8 or not */
        wire_put_optional(out, result->replay_text);
        wire_put_strings(out, &result->routes);
        free(written);
        json_decref(object);
    }
}

void wire_get_results(wire *in, results *list) {
    size_t count;
    WIRE_GET(in, count);
    for (size_t i = 0; i < count && !in->cut_short; i++) {
        char *written = wire_get_string(in);
        json_t *object = json_loads(written, 0, NULL);
        struct result *result = results_add_json(list, object);
        if (result) {
            free(result->level);
            result->level = wire_get_optional(in);
            result->replay_text = wire_get_optional(in);
            wire_get_strings(in, &result->routes);
        } else {
            in->cut_short = true;
        }
        json_decref(object);
        free(written);
    }
}
