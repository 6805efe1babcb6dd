#include "play/blend.h"

#include <math.h>
#include <string.h>

/* As shares of the camera's longer side. What goes further in a tick was cut to, and did not move.
 */
static const double FURTHEST_SHAPE = 0.06, FURTHEST_CAMERA = 0.2;

/* How far from its turn in the order of drawing a shape is looked for. */
enum { REACH = 48 };

typedef LIST(const figure *) figure_list;

static int by_looks(const void *first, const void *second) {
    return memcmp(*(const char *const *)first, *(const char *const *)second,
                  offsetof(figure, words_at));
}

static figure_list sorted(const picture *drawn) {
    figure_list list = {0};
    LIST_RESERVE(&list, drawn->figures.count + 1);
    for (size_t i = 0; i < drawn->figures.count; i++) LIST_PUSH(&list, &drawn->figures.items[i]);
    qsort(list.items, list.count, sizeof(const figure *), by_looks);
    return list;
}

/* The shapes of `drawn` that `other` lacks, in the order of drawing. */
static figure_list missing_from(const picture *drawn, const picture *other) {
    figure_list there = sorted(other), missing = {0};
    for (size_t i = 0; i < drawn->figures.count; i++) {
        const figure *shape = &drawn->figures.items[i];
        if (!bsearch(&shape, there.items, there.count, sizeof(const figure *), by_looks))
            LIST_PUSH(&missing, shape);
    }
    LIST_FREE(&there);
    return missing;
}

/* Opacity may differ, as it does in something that fades. */
static double distance(const figure *first, const figure *second) {
    if (first->kind != second->kind || first->color >> 8 != second->color >> 8) return HUGE_VAL;
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(first->numbers); i++)
        most = fmax(most, fabs(first->numbers[i] - second->numbers[i]));
    return most;
}

/* Takes the shape nearest to `wanted` out of `left`, and moves `turn` past it. NULL if none is. */
static const figure *take_nearest(figure_list *left, size_t *turn, const figure *wanted,
                                  double furthest) {
    size_t best = left->count;
    for (size_t i = *turn > REACH ? *turn - REACH : 0; i < *turn + REACH && i < left->count; i++) {
        double away = left->items[i] ? distance(left->items[i], wanted) : HUGE_VAL;
        if (away >= furthest) continue;
        furthest = away;
        best = i;
    }
    if (best == left->count) return NULL;
    const figure *found = left->items[best];
    left->items[best] = NULL;
    *turn = best + 1;
    return found;
}

void blend_pair(const picture *before, const picture *after, picture *origins) {
    picture_copy(origins, after);
    fh_box from = before->camera, to = after->camera;
    double side = fmax(to.w, to.h);
    double panned = fmax(fabs(to.x - from.x), fabs(to.y - from.y));
    double zoomed = fmax(fabs(to.w - from.w), fabs(to.h - from.h));
    if (!(fmax(panned, zoomed) < side * FURTHEST_CAMERA)) return;
    origins->camera = from;
    figure_list left = missing_from(before, after), arrived = missing_from(after, before);
    size_t turn = 0;
    for (size_t i = 0; i < arrived.count; i++) {
        const figure *was =
            take_nearest(&left, &turn, arrived.items[i], side * FURTHEST_SHAPE + panned);
        figure *origin = &origins->figures.items[arrived.items[i] - after->figures.items];
        if (was) memcpy(origin->numbers, was->numbers, sizeof origin->numbers);
    }
    LIST_FREE(&arrived);
    LIST_FREE(&left);
}

static double between(double from, double to, double share) {
    return to + (from - to) * (1 - share);
}

void blend_at(const picture *origins, const picture *after, double share, picture *out) {
    picture_copy(out, after);
    fh_box from = origins->camera, to = after->camera;
    out->camera = (fh_box){between(from.x, to.x, share), between(from.y, to.y, share),
                           between(from.w, to.w, share), between(from.h, to.h, share)};
    for (size_t i = 0; i < out->figures.count && i < origins->figures.count; i++) {
        figure *shape = &out->figures.items[i];
        for (size_t n = 0; n < COUNT_OF(shape->numbers); n++)
            shape->numbers[n] =
                between(origins->figures.items[i].numbers[n], shape->numbers[n], share);
    }
}
