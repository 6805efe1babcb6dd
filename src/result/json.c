#include "result/json.h"

#include <math.h>

#include "base/number.h"
#include "project/replay.h"

/* Below this depth a value stays on one line, so that a list of points is not a page long. */
enum { DEEPEST_INDENT = 4 };

json_t *json_of_text(const char *string) {
    if (!string) return json_null();
    char *valid = string_as_utf8(string);
    json_t *value = json_string(valid);
    free(valid);
    return value;
}

json_t *json_of_texts(const string_list *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_of_text(list->items[i]));
    return array;
}

json_t *json_of_number(double value) {
    if (!isfinite(value)) return json_null();
    bool whole = value == floor(value) && fabs(value) < 0x1p53;
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

json_t *json_of_figure(double value) {
    return json_of_number(isfinite(value) ? replay_round(value) : value);
}

json_t *json_of_settings(const settings *values) {
    json_t *object = json_object();
    for (size_t i = 0; i < values->count; i++) {
        char *name = string_as_utf8(values->items[i].name);
        json_object_set_new(object, name, json_of_number(values->items[i].value));
        free(name);
    }
    return object;
}

static void add_scalar(text *out, const json_t *value) {
    double real = json_real_value(value);
    if (json_is_real(value) && fabs(real) < 0x1p53) {
        text_printf(out, "%s", number_exact(real).digits);
        return;
    }
    char *written = json_dumps(value, JSON_ENCODE_ANY);
    if (!written) memory_exhausted();
    text_printf(out, "%s", written);
    free(written);
}

/* A negative depth means on one line. */
static void add_break(text *out, int depth) {
    if (depth >= 0) text_printf(out, "\n%*s", 2 * depth, "");
}

static void add_value(text *out, json_t *value, int depth) {
    bool object = json_is_object(value);
    if (!object && !json_is_array(value)) {
        add_scalar(out, value);
        return;
    }
    size_t count = object ? json_object_size(value) : json_array_size(value);
    int inner = depth < 0 || depth >= DEEPEST_INDENT || !count ? -1 : depth + 1;
    void *member = object ? json_object_iter(value) : NULL;
    text_printf(out, object ? "{" : "[");
    for (size_t i = 0; i < count; i++) {
        if (i) text_printf(out, inner < 0 && depth >= 0 ? ", " : ",");
        add_break(out, inner);
        if (object) {
            json_t *key = json_string(json_object_iter_key(member));
            add_scalar(out, key);
            json_decref(key);
            text_printf(out, depth < 0 ? ":" : ": ");
        }
        add_value(out, object ? json_object_iter_value(member) : json_array_get(value, i),
                  depth < 0 ? -1 : depth + 1);
        if (object) member = json_object_iter_next(value, member);
    }
    add_break(out, inner < 0 ? -1 : depth);
    text_printf(out, object ? "}" : "]");
}

char *json_to_text(const json_t *value, bool indented) {
    text out = {0};
    add_value(&out, (json_t *)value, indented ? 0 : -1);
    return text_take(&out);
}
