#include "base/wire.h"

#include <string.h>

wire wire_open(const text *bytes) {
    return (wire){bytes->items, bytes->count, false};
}

bool wire_get(wire *in, void *value, size_t size) {
    in->cut_short |= size > in->left;
    if (in->cut_short) {
        memset(value, 0, size);
        return false;
    }
    memcpy(value, in->next, size);
    in->next += size;
    in->left -= size;
    return true;
}

void wire_put_string(text *out, const char *string) {
    text_add(out, string, strlen(string) + 1);
}

char *wire_get_string(wire *in) {
    text string = {0};
    for (char c; WIRE_GET(in, c) && c;) text_add(&string, &c, 1);
    return text_take(&string);
}

void wire_put_optional(text *out, const char *string) {
    wire_put_string(out, string ? string : "");
}

char *wire_get_optional(wire *in) {
    char *string = wire_get_string(in);
    if (*string) return string;
    free(string);
    return NULL;
}

void wire_put_text(text *out, const text *bytes) {
    WIRE_PUT(out, bytes->count);
    text_add(out, bytes->items, bytes->count);
}

void wire_get_text(wire *in, text *bytes) {
    size_t size;
    WIRE_GET(in, size);
    LIST_FREE(bytes);
    in->cut_short |= size > in->left;
    if (in->cut_short || !size) return;
    text_add(bytes, in->next, size);
    in->next += size;
    in->left -= size;
}

void wire_put_strings(text *out, const string_list *list) {
    WIRE_PUT(out, list->count);
    for (size_t i = 0; i < list->count; i++) wire_put_string(out, list->items[i]);
}

void wire_get_strings(wire *in, string_list *list) {
    size_t count;
    for (WIRE_GET(in, count); count && !in->cut_short; count--)
        LIST_PUSH(list, wire_get_string(in));
}

void wire_put_inputs(text *out, const inputs *list) {
    WIRE_PUT(out, list->count);
    text_add(out, list->items, list->count * sizeof *list->items);
}

void wire_get_inputs(wire *in, inputs *list) {
    size_t count;
    input_run run;
    for (WIRE_GET(in, count); count && WIRE_GET(in, run); count--)
        inputs_add(list, run.held, run.ticks);
}
