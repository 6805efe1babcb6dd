#include <foothold/tween.h>

void fh_tween_move(fh_tween *tween, fh_box now) {
    tween->from = tween->to;
    tween->to = now;
}

void fh_tween_teleport(fh_tween *tween, fh_box now) {
    tween->from = tween->to = now;
}

static double between(double from, double to, double alpha) {
    double value = from + (to - from) * alpha;
    /* Rounding must not carry it past the end, which may be on a bound. */
    return (from < to ? value > to : value < to) ? to : value;
}

fh_box fh_tween_at(const fh_tween *tween, double alpha) {
    const fh_box *from = &tween->from, *to = &tween->to;
    if (!(alpha < 1)) return *to;
    if (alpha <= 0) return *from;
    return (fh_box){between(from->x, to->x, alpha), between(from->y, to->y, alpha),
                    between(from->w, to->w, alpha), between(from->h, to->h, alpha)};
}
