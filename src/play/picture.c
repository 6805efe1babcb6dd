#include "play/picture.h"

#include <math.h>
#include <string.h>

enum { MOST_SHAPES = 200000, MOST_TEXT_BYTES = 1000 };

static void add(fh_canvas *canvas, const fh_shape *shape) {
    picture *drawn = (picture *)canvas;
    if ((unsigned)shape->kind > FH_SHAPE_TEXT) return;
    picture_shape kept = {.kind = shape->kind, .color = shape->color};
    size_t numbers = shape->kind == FH_SHAPE_TRIANGLE ? 6 : 4 - (shape->kind == FH_SHAPE_TEXT);
    for (size_t i = 0; i < numbers; i++) {
        if (!isfinite(shape->numbers[i])) return;
        kept.numbers[i] = shape->numbers[i];
    }
    if (shape->kind == FH_SHAPE_CAMERA) {
        const double *box = kept.numbers;
        if (drawn->camera.w > 0 || box[2] <= 0 || box[3] <= 0) return;
        drawn->camera = (fh_box){box[0], box[1], box[2], box[3]};
        drawn->background = shape->color;
        return;
    }
    if (drawn->shapes.count == MOST_SHAPES) return;
    if (shape->kind == FH_SHAPE_TEXT) {
        if (!shape->text) return;
        kept.text_offset = drawn->strings.count;
        text_add(&drawn->strings, shape->text, strnlen(shape->text, MOST_TEXT_BYTES));
        text_add(&drawn->strings, "", 1);
    }
    LIST_PUSH(&drawn->shapes, kept);
}

fh_canvas *picture_begin(picture *drawn) {
    drawn->canvas = (fh_canvas){.add = add};
    drawn->camera = (fh_box){0};
    drawn->background = 0;
    drawn->shapes.count = drawn->strings.count = 0;
    return &drawn->canvas;
}

const char *picture_text(const picture *drawn, const picture_shape *shape) {
    return drawn->strings.items + shape->text_offset;
}

void picture_copy(picture *out, const picture *source) {
    text bytes = {0};
    wire_put_picture(&bytes, source);
    wire in = wire_open(&bytes);
    wire_get_picture(&in, out);
    LIST_FREE(&bytes);
}

void wire_put_picture(text *out, const picture *drawn) {
    WIRE_PUT(out, drawn->camera);
    WIRE_PUT(out, drawn->background);
    for (size_t i = 0; i < drawn->shapes.count; i++) {
        const picture_shape *shape = &drawn->shapes.items[i];
        WIRE_PUT(out, *shape);
        if (shape->kind == FH_SHAPE_TEXT) wire_put_string(out, picture_text(drawn, shape));
    }
}

/* Each shape is checked again, because the sender shares its memory with the game. */
void wire_get_picture(wire *in, picture *out) {
    fh_canvas *canvas = picture_begin(out);
    WIRE_GET(in, out->camera);
    WIRE_GET(in, out->background);
    for (picture_shape next; WIRE_GET(in, next);) {
        char *string = next.kind == FH_SHAPE_TEXT ? wire_get_string(in) : NULL;
        fh_shape shape = {.kind = next.kind, .color = next.color, .text = string};
        memcpy(shape.numbers, next.numbers, sizeof shape.numbers);
        add(canvas, &shape);
        free(string);
    }
}

void picture_free(picture *drawn) {
    LIST_FREE(&drawn->shapes);
    LIST_FREE(&drawn->strings);
}
