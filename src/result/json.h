/* The way to and from JSON: build a value with jansson and the json_of calls, which return new
 * references and cannot fail, and print it with json_to_text. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/text.h"
#include "project/setting.h"

/* Any bytes, with U+FFFD for those that are not UTF-8. NULL is null. */
json_t *json_of_text(const char *string);
json_t *json_of_texts(const string_list *list);

/* An integer if it is whole, and null if it is not finite. */
json_t *json_of_number(double value);

/* The same for a measurement, which keeps 7 significant digits. */
json_t *json_of_figure(double value);

/* An integer, or a string of digits if a double could not hold it; and the way back. */
json_t *json_of_seed(uint64_t seed);
uint64_t json_to_seed(const json_t *value);

json_t *json_of_settings(const settings *values);

/* A member of an object: NULL or 0 if it is absent, or of another type. */
const char *json_text_at(const json_t *object, const char *key);
double json_number_at(const json_t *object, const char *key);

/* JSON text in which every number reads back exactly. For free(). */
char *json_to_text(const json_t *value, bool indented);
