/* Values passed between processes of this program, as bytes. Not a stored format. */
#pragma once

#include "base/inputs.h"
#include "base/text.h"

/* Reading past the end gives zeros and sets `cut_short`, so a reader checks once, at the end. */
typedef struct wire {
    const char *next;
    size_t left;
    bool cut_short;
} wire;

wire wire_open(const text *bytes);

/* For a value that holds no pointers. */
#define WIRE_PUT(out, value) text_add((out), &(value), sizeof(value))
#define WIRE_GET(in, value) wire_get((in), &(value), sizeof(value))

bool wire_get(wire *in, void *value, size_t size);

void wire_put_string(text *out, const char *string);
char *wire_get_string(wire *in); /* for free(); never NULL */

/* For a string that may be NULL. An empty one comes back as NULL too. */
void wire_put_optional(text *out, const char *string);
char *wire_get_optional(wire *in);

/* Any bytes. Getting them replaces `*bytes`. */
void wire_put_text(text *out, const text *bytes);
void wire_get_text(wire *in, text *bytes);

void wire_put_strings(text *out, const string_list *list);
void wire_get_strings(wire *in, string_list *list);

void wire_put_inputs(text *out, const inputs *list);
void wire_get_inputs(wire *in, inputs *list);
