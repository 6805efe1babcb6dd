#include "result/json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "project/replay.h"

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

json_t *json_of_seed(uint64_t seed) {
    return seed < (uint64_t)1 << 53 ? json_integer((json_int_t)seed)
                                    : json_sprintf("%" PRIu64, seed);
}

uint64_t json_to_seed(const json_t *value) {
    return json_is_string(value) ? strtoull(json_string_value(value), NULL, 10)
                                 : (uint64_t)json_integer_value(value);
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

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

double json_number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static bool needs_all_digits(json_t *value) {
    if (json_is_real(value)) {
        char digits[32];
        snprintf(digits, sizeof digits, "%.*g", DBL_DIG, json_real_value(value));
        return strtod(digits, NULL) != json_real_value(value);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        if (needs_all_digits(json_array_get(value, i))) return true;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        if (needs_all_digits(json_object_iter_value(at))) return true;
    return false;
}

/* jansson has one precision for a whole text. With 17 digits it prints 0.1 as 0.10000000000000001,
 * so those are used only when some number needs them. */
char *json_to_text(const json_t *value, bool indented) {
    int digits = needs_all_digits((json_t *)value) ? DBL_DECIMAL_DIG : DBL_DIG;
    size_t layout = indented ? JSON_INDENT(2) : JSON_COMPACT;
    char *written = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits) | layout);
    if (!written) memory_exhausted();
    return written;
}
