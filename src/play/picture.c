#include "play/picture.h"

#include <math.h>
#include <string.h>

enum { MOST_SHAPES = 200000, MOST_TEXT_BYTES = 1000 };

/* As fractions of the camera's longer side. Anything further is a cut, and is not blended. */
static const double MOST_SHAPE_MOVE = 0.06, MOST_CAMERA_MOVE = 0.2;

enum {
    SEARCH_RANGE = 48,       /* how far from its place in the drawing order a match is sought */
    OUT_OF_ORDER_WEIGHT = 4, /* on the distance of a match that is not the next in that order */
    RESIZE_WEIGHT = 4        /* on a change of size, against one of position */
};

typedef LIST(const picture_shape *) shape_list;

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

static int compare_shapes(const void *first, const void *second) {
    return memcmp(first, second, offsetof(picture_shape, text_offset));
}

/* The shapes of `drawn` that `other` lacks, in drawing order. */
static shape_list difference(const picture *drawn, const picture *other) {
    size_t count = other->shapes.count, size = sizeof(picture_shape);
    picture_shape *sorted = memory_copy(other->shapes.items, count * size);
    qsort(sorted, count, size, compare_shapes);
    shape_list missing = {0};
    for (size_t i = 0; i < drawn->shapes.count; i++)
        if (!bsearch(&drawn->shapes.items[i], sorted, count, size, compare_shapes))
            LIST_PUSH(&missing, &drawn->shapes.items[i]);
    free(sorted);
    return missing;
}

/* How far `to` is from where `from` would be after `move`. Opacity may differ, as in a fade. */
static double distance(const picture_shape *from, const picture_shape *to, const double move[2]) {
    if (from->kind != to->kind || from->color >> 8 != to->color >> 8) return HUGE_VAL;
    size_t coordinates = from->kind == FH_SHAPE_TRIANGLE ? 6 : 2;
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(from->numbers); i++) {
        double change = to->numbers[i] - from->numbers[i];
        most = fmax(most, fabs(i < coordinates ? change - move[i % 2] : change * RESIZE_WEIGHT));
    }
    return most;
}

static double lerp(double from, double to, double alpha) {
    return to + (from - to) * (1 - alpha);
}

void picture_blend(const picture *before, const picture *after, double alpha, picture *out) {
    picture_copy(out, after);
    fh_box from = before->camera, to = after->camera;
    double side = fmax(to.w, to.h);
    double panned = fmax(fabs(to.x - from.x), fabs(to.y - from.y));
    double zoomed = fmax(fabs(to.w - from.w), fabs(to.h - from.h));
    if (!(fmax(panned, zoomed) < side * MOST_CAMERA_MOVE)) return;
    out->camera = (fh_box){lerp(from.x, to.x, alpha), lerp(from.y, to.y, alpha),
                           lerp(from.w, to.w, alpha), lerp(from.h, to.h, alpha)};
    if (!before->shapes.count || !after->shapes.count) return;

    /* Greedy matching. The parts of a sprite are drawn in one order and move together, so the best
     * match follows the last one and has moved as it did. By distance alone, a moving face's left
     * eye would be matched with its right. */
    shape_list gone = difference(before, after), come = difference(after, before);
    double furthest = side * MOST_SHAPE_MOVE + panned, no_move[2] = {0}, last_move[2] = {0};
    for (size_t i = 0, next = 0; i < come.count; i++) {
        const picture_shape *shape = come.items[i];
        size_t best = gone.count, first = next > SEARCH_RANGE ? next - SEARCH_RANGE : 0;
        double least = HUGE_VAL;
        for (size_t j = first; j < next + SEARCH_RANGE && j < gone.count; j++) {
            if (!gone.items[j] || distance(gone.items[j], shape, no_move) >= furthest) continue;
            double cost = distance(gone.items[j], shape, last_move);
            if (j != next) cost *= OUT_OF_ORDER_WEIGHT;
            if (cost >= least) continue;
            least = cost;
            best = j;
        }
        if (best == gone.count) continue;
        const double *was = gone.items[best]->numbers;
        double *blended = out->shapes.items[shape - after->shapes.items].numbers;
        for (size_t n = 0; n < COUNT_OF(last_move); n++) last_move[n] = shape->numbers[n] - was[n];
        for (size_t n = 0; n < COUNT_OF(shape->numbers); n++)
            blended[n] = lerp(was[n], shape->numbers[n], alpha);
        gone.items[best] = NULL;
        next = best + 1;
    }
    LIST_FREE(&come);
    LIST_FREE(&gone);
}
