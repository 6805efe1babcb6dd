/* Motion under a constant pull along one axis: the arithmetic of body.c. */
#pragma once

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Edges this close are in contact: far more than rounding leaves, far less than a player sees. */
#define SKIN (1.0 / (1 << 24))

/* The body's motion along x or y. Positions come from where the motion last changed, so an event on
 * one axis adds no rounding to the other. */
typedef struct axis {
    double at, size;
    double own;         /* the body's own velocity */
    double least, most; /* the bounds on `at` */
    double origin, since, speed, pull;
} axis;

/* A solid along one axis, seen from the body. */
typedef struct span {
    double first, last; /* the values of `at` with which the body touches its two sides */
    double speed;
} span;

/* The velocities along an axis that the things in contact allow. */
typedef struct leeway {
    double least, most;
} leeway;

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double finite_or_zero(double value) {
    return fabs(value) <= DBL_MAX ? value : 0;
}

static inline axis axis_within(double at, double size, double own, double from, double length,
                               double margin) {
    axis a = {at, size, own, -DBL_MAX, DBL_MAX, at, 0, 0, 0};
    if (!(length > 0)) return a;
    double end = from + length - margin;
    a.least = from + margin;
    a.most = end - size;
    /* Rounding must not leave the far edge outside. */
    if (a.most + size > end) a.most -= (fabs(a.most) + fabs(end)) * DBL_EPSILON;
    a.most = greater(a.most, a.least);
    return a;
}

static inline bool axis_contain(axis *a) {
    if (a->at >= a->least && a->at <= a->most) return false;
    a->at = lesser(greater(a->at, a->least), a->most);
    return true;
}

static inline bool axis_clamp(axis *a) {
    bool moved = axis_contain(a);
    bool outward = (a->at == a->least && a->own < 0) || (a->at == a->most && a->own > 0);
    if (outward) a->own = 0;
    return moved || outward;
}

static inline double axis_speed(const axis *a, double now) {
    return a->speed + a->pull * (now - a->since);
}

static inline double axis_position(const axis *a, double now) {
    double t = now - a->since;
    return a->origin + (a->speed + a->pull * t / 2) * t;
}

static inline void axis_steer(axis *a, double now, double speed, double pull) {
    if (now > 0 && pull == a->pull && speed == axis_speed(a, now)) return;
    a->origin = a->at;
    a->since = now;
    a->speed = speed;
    a->pull = pull;
}

static inline bool span_touched(span of, double at) {
    return at >= of.first - SKIN && at <= of.last + SKIN;
}

static inline bool spans_apart(span a, span b) {
    return a.last < b.first - SKIN || a.first > b.last + SKIN;
}

static inline bool span_within(span path, double least, double most) {
    return path.first > least + SKIN && path.last < most - SKIN;
}

/* Whether a body that touches the span is within it, or is on its end and heading in. */
static inline bool span_entered(span of, double at, double heading) {
    return (at > of.first + SKIN || heading > 0) && (at < of.last - SKIN || heading < 0);
}

static inline leeway leeway_in_bounds(axis *a) {
    leeway room = {-DBL_MAX, DBL_MAX};
    if (a->at <= a->least + SKIN) room.least = 0;
    if (a->at >= a->most - SKIN) room.most = 0;
    return room;
}

static inline double leeway_limit(leeway room, double speed) {
    if (room.least > room.most) return lesser(greater(0, room.most), room.least);
    return lesser(greater(speed, room.least), room.most);
}

/* sqrt(), to the last bit or so, without libm. Halving the exponent is within 7%, and each of
 * Newton's steps doubles the digits that are right. */
static inline double root_of(double square) {
    if (!(square > 0 && square <= DBL_MAX)) return square > 0 ? square : 0;
    uint64_t bits;
    double root;
    memcpy(&bits, &square, sizeof bits);
    bits = (bits >> 1) + ((uint64_t)1023 << 51);
    memcpy(&root, &bits, sizeof root);
    for (int step = 0; step < 4; step++) root = (root + square / root) / 2;
    return root;
}

/* The first time after zero at which speed * t + pull * t * t / 2 is `gap`, or DBL_MAX. */
static inline double time_to_cover(double gap, double speed, double pull) {
    if (fabs(gap) <= SKIN) return speed * pull < 0 ? -2 * speed / pull : DBL_MAX;
    if (gap < 0) {
        gap = -gap;
        speed = -speed;
        pull = -pull;
    }
    if (pull == 0) return speed > 0 ? gap / speed : DBL_MAX;
    double square = speed * speed + 2 * pull * gap;
    if (square < 0) return DBL_MAX;
    /* Each form avoids subtracting two numbers that are nearly equal. */
    if (speed > 0) return 2 * gap / (speed + root_of(square));
    return pull > 0 ? (root_of(square) - speed) / pull : DBL_MAX;
}
