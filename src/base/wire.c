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
