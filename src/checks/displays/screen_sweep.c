#include "checks/displays/screen_sweep.h"

#include <math.h>

#include "base/hash.h"

/* Pixels to a unit of the world, in a picture that does not say. */
static const double most_zoom = 8;

/* From the teleport to its sweep: a picture may show the next tick, and a loop may lag by one. */
static const double most_ticks_apart = 2.5;

void screen_sweep_add(screen_sweep *self, const fh_shape *shape) {
    if (shape->kind == FH_SHAPE_CAMERA) self->camera = shape->numbers[self->axis];
    if (shape->kind != FH_SHAPE_RECT && shape->kind != FH_SHAPE_ELLIPSE) return;
    uint64_t look = hash_add(hash_add(0, shape->kind), shape->color);
    for (int n = 2; n < 4; n++) look = hash_add(look, (uint64_t)llround(shape->numbers[n]));
    uint32_t *index = table_put(&self->looks, look, NULL);
    if (!*index) {
        LIST_PUSH(&self->figures, (figure){0});
        *index = (uint32_t)self->figures.count;
    }
    figure *one = &self->figures.items[*index - 1];
    one->count++;
    one->at = shape->numbers[self->axis] - self->camera;
}

/* A camera that eases after the player goes slower, so scenery gets no allowance for zoom. */
static bool may_sweep(double step) {
    return (step >= 1 - sweep_tolerance && step <= most_zoom) || fabs(step + 1) <= sweep_tolerance;
}

void screen_sweep_end_frame(screen_sweep *self, double time, double tick_hz) {
    for (size_t i = 0; i < self->figures.count; i++) {
        figure *one = &self->figures.items[i];
        bool followed = one->was_alone && one->count == 1;
        double step = followed ? (one->at - one->was) * FRAMES_A_TICK / self->way : 0;
        if (one->streak && fabs(step / one->step - 1) <= sweep_tolerance) {
            if (++one->streak == 2) one->midway = time;
        } else {
            /* What goes on for longer than a tick is only fast, like a bullet. */
            if (one->streak >= SWEEP_FRAMES && one->streak <= FRAMES_A_TICK &&
                fabs(one->midway - self->moment) * tick_hz <= most_ticks_apart &&
                (!self->swept || self->is_scenery)) {
                self->swept = true;
                self->is_scenery = one->step < 0;
                self->swept_time = one->midway;
            }
            one->streak = may_sweep(step);
            one->step = step;
        }
        one->was = one->at;
        one->was_alone = one->count == 1;
        one->count = 0;
    }
}

void screen_sweep_free(screen_sweep *self) {
    table_free(&self->looks);
    LIST_FREE(&self->figures);
}
