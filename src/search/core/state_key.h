/* Quantises a pose into a 64-bit key, so that states which are alike can be merged.
 *
 * A resolution says what counts and how finely. The room always counts. Add anything else that a
 * caller knows (the buttons held, say) to the key with hash_add. To merge only what is exactly the
 * same, see pose_hash for the view and target_identity for the whole state. */
#pragma once

#include <math.h>

#include "search/core/stepper.h"

enum {
    KEY_MODE = 1,
    KEY_TIMERS = 2, /* which of the inferred timers are running */
    KEY_FLAG_SET = 4,
    KEY_GROUNDED = 8,
    KEY_DIRECTION = 16 /* the signs of dx and dy, however slow the motion */
};

/* A quantity with zero steps does not count. */
typedef struct resolution {
    double x, y;     /* steps in a tile, which is about the player's size */
    double dx, dy;   /* steps in a typical speed */
    double resource; /* steps in the range seen so far */
    unsigned parts;  /* KEY_ bits */
} resolution;

/* The archive's tiles, and those in each mode. */
#define TILE_RESOLUTION ((resolution){.x = 1, .y = 1})
#define SITE_RESOLUTION ((resolution){.x = 1, .y = 1, .parts = KEY_MODE | KEY_TIMERS})

/* The whole number at or below `value`, for any double. */
static inline int64_t grid_index(double value) {
    if (!(value > -1e15 && value < 1e15)) return value > 0 ? INT64_MAX / 2 : INT64_MIN / 2;
    int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

/* The same for heights. Rows are offset, so that ground at a round height is not between two. */
static inline int64_t grid_row(double value) {
    return grid_index(value + 0.37);
}

/* 0, 1 or 2. */
static inline uint32_t sign_class(double value) {
    return (uint32_t)(1 + (value > 0) - (value < 0));
}

enum { SPEED_CLASSES = 5 };

/* Of horizontal speed: 0 is well under the typical one, 1 is about that, and the rest are faster.
 */
static inline uint32_t speed_class(const struct stepper *scale, const pose *at) {
    double speed = fabsf(at->dx), usual = scale->speed_x;
    return (uint32_t)((speed > 0.7 * usual) + (speed > 1.2 * usual) + (speed > 1.7 * usual) +
                      (speed > 2.5 * usual));
}

/* `scale` is a calibrated stepper. `at` may come from any other in the same game. */
static inline uint64_t state_key(const struct stepper *scale, const pose *at, resolution steps) {
    uint64_t discrete = (uint64_t)at->room << 32;
    if (steps.parts & KEY_FLAG_SET) discrete |= (uint64_t)at->flag_set << 16;
    if (steps.parts & KEY_TIMERS) discrete |= (uint64_t)at->timers << 8;
    if (steps.parts & KEY_DIRECTION) discrete |= (sign_class(at->dx) * 3 + sign_class(at->dy)) << 1;
    if (steps.parts & KEY_GROUNDED) discrete |= at->grounded;
    uint64_t where = (uint64_t)grid_index(at->x / scale->unit_x * steps.x) << 32 ^
                     (uint32_t)grid_row(at->height / scale->unit_y * steps.y);
    uint64_t motion = 0;
    if (steps.dx > 0)
        motion ^= (uint64_t)grid_index(at->dx / scale->speed_x * steps.dx + 0.5) << 40;
    if (steps.dy > 0)
        motion ^= (uint64_t)(grid_index(at->dy / scale->speed_y * steps.dy + 0.5) & 0xFFFFF) << 20;
    double range = stepper_resource_range(scale);
    if (steps.resource > 0 && range > 0)
        motion ^= (uint64_t)grid_index(at->resource / range * steps.resource) & 0xFFFFF;
    uint64_t key = hash_add(steps.parts & KEY_MODE ? at->mode : 0, discrete);
    return hash_add(hash_add(key, where), motion);
}
