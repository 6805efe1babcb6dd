#include "play/picture.h"

#include <math.h>
#include <string.h>

static size_t numbers_in(fh_shape_kind kind) {
    if (kind == FH_SHAPE_TRIANGLE) return 6;
    return kind == FH_SHAPE_TEXT ? 3 : 4;
}

static void add(fh_canvas *canvas, const fh_shape *shape) {
    picture *drawn = (picture *)canvas;
    if ((unsigned)shape->kind > FH_SHAPE_TEXT) return;
    figure kept = {.kind = shape->kind, .color = shape->color};
    for (size_t i = 0; i < numbers_in(shape->kind); i++) {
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
    if (drawn->figures.count == PICTURE_MOST_SHAPES) return;
    if (shape->kind == FH_SHAPE_TEXT) {
        if (!shape->text) return;
        kept.words_at = drawn->words.count;
        text_add(&drawn->words, shape->text, strnlen(shape->text, PICTURE_LONGEST_TEXT));
        text_add(&drawn->words, "", 1);
    }
    LIST_PUSH(&drawn->figures, kept);
}

fh_canvas *picture_begin(picture *drawn) {
    drawn->canvas = (fh_canvas){.add = add};
    drawn->camera = (fh_box){0};
    drawn->background = 0;
    drawn->figures.count = drawn->words.count = 0;
    return &drawn->canvas;
}

const char *picture_words(const picture *drawn, const figure *shape) {
    bool has_words = shape->kind == FH_SHAPE_TEXT && shape->words_at < drawn->words.count;
    return has_words ? drawn->words.items + shape->words_at : "";
}

void picture_copy(picture *out, const picture *source) {
    text bytes = {0};
    picture_put(&bytes, source);
    wire in = wire_open(&bytes);
    picture_get(&in, out);
    LIST_FREE(&bytes);
}

void picture_put(text *out, const picture *drawn) {
    WIRE_PUT(out, drawn->camera);
    WIRE_PUT(out, drawn->background);
    WIRE_PUT(out, drawn->figures.count);
    for (size_t i = 0; i < drawn->figures.count; i++) {
        const figure *shape = &drawn->figures.items[i];
        WIRE_PUT(out, *shape);
        if (shape->kind == FH_SHAPE_TEXT) wire_put_string(out, picture_words(drawn, shape));
    }
}

void picture_get(wire *in, picture *out) {
    fh_canvas *canvas = picture_begin(out);
    size_t count = 0;
    WIRE_GET(in, out->camera);
    WIRE_GET(in, out->background);
    WIRE_GET(in, count);
    for (figure next; count > 0 && WIRE_GET(in, next); count--) {
        char *words = next.kind == FH_SHAPE_TEXT ? wire_get_string(in) : NULL;
        fh_shape shape = {.kind = next.kind, .color = next.color, .text = words};
        memcpy(shape.numbers, next.numbers, sizeof shape.numbers);
        add(canvas, &shape);
        free(words);
    }
}

void picture_free(picture *drawn) {
    LIST_FREE(&drawn->figures);
    LIST_FREE(&drawn->words);
}
