/* Our values as JSON values. Each function returns a new reference, and cannot fail. */
#ifndef RESULT_JSON_H
#define RESULT_JSON_H

#include <jansson.h>

#include "base/text.h"
#include "project/setting.h"

/* Any bytes, with U+FFFD for those that are not UTF-8. NULL is null. */
json_t *json_of_text(const char *string);
json_t *json_of_texts(const string_list *list);

/* An integer if it is whole, and null if it is not finite. */
json_t *json_of_number(double value);

/* The same for a measurement, which keeps 7 significant digits. */
json_t *json_of_figure(double value);

json_t *json_of_settings(const settings *values);

/* JSON text in which each number has the fewest digits that read back exactly. For free(). */
char *json_to_text(const json_t *value, bool indented);

#endif
