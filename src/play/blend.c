#include "play/blend.h"

#include <math.h>
#include <string.h>

/* As shares of the camera's longer side. Anything further is a cut, not a move. */
static const double FURTHEST_SHAPE = 0.06, FURTHEST_CAMERA = 0.2;

/* How far from its turn in the order of drawing a shape is looked for. */
enum { REACH = 48 };

/* How many times more a distance counts when a shape is out of its turn, or it is one of size. */
enum { OUT_OF_TURN = 4, RESIZED = 4 };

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

/* How far `to` is from where `from` would be after `step`. Opacity may differ, as in a fade. */
static double distance(const figure *from, const figure *to, const double step[2]) {
    if (from->kind != to->kind || from->color >> 8 != to->color >> 8) return HUGE_VAL;
    size_t coordinates = from->kind == FH_SHAPE_TRIANGLE ? 6 : 2;
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(from->numbers); i++) {
        double change = to->numbers[i] - from->numbers[i];
        most = fmax(most, fabs(i < coordinates ? change - step[i % 2] : change * RESIZED));
    }
    return most;
}

typedef struct pairing {
    figure_list left; /* of the earlier picture; NULL once taken */
    size_t turn;      /* just past the last that was taken */
    double step[2];   /* by which that one moved */
    double furthest;
} pairing;

/* The parts of one thing are drawn together, in one order, and move together. Without that, a
 * runner's left eye would be paired with the right one, which was nearer. */
static const figure *take_likeliest(pairing *self, const figure *wanted) {
    static const double no_step[2];
    const figure **left = self->left.items;
    size_t best = self->left.count, first = self->turn > REACH ? self->turn - REACH : 0;
    double least = HUGE_VAL;
    for (size_t i = first; i < self->turn + REACH && i < self->left.count; i++) {
        if (!left[i] || distance(left[i], wanted, no_step) >= self->furthest) continue;
        double doubt = distance(left[i], wanted, self->step) * (i == self->turn ? 1 : OUT_OF_TURN);
        if (doubt >= least) continue;
        least = doubt;
        best = i;
    }
    if (best == self->left.count) return NULL;
    const figure *found = left[best];
    left[best] = NULL;
    self->turn = best + 1;
    for (size_t i = 0; i < 2; i++) self->step[i] = wanted->numbers[i] - found->numbers[i];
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
    pairing pairs = {.left = missing_from(before, after),
                     .furthest = side * FURTHEST_SHAPE + panned};
    figure_list arrived = missing_from(after, before);
    for (size_t i = 0; i < arrived.count; i++) {
        const figure *was = take_likeliest(&pairs, arrived.items[i]);
        figure *origin = &origins->figures.items[arrived.items[i] - after->figures.items];
        if (was) memcpy(origin->numbers, was->numbers, sizeof origin->numbers);
    }
    LIST_FREE(&arrived);
    LIST_FREE(&pairs.left);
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
