#include "checks/softlock/stance.h"

#include <math.h>

enum { STEPS_ACROSS = 2, STEPS_UP = 8 /* in a player size */ };

bool stance_is_stuck(const struct stepper *stepper) {
    return stepper->now.ignored == stepper->buttons && stepper->now.still * 5.0 >= stepper->tick_hz;
}

uint64_t stance_of(const struct explorer *explorer, const struct stepper *stepper) {
    const struct stepper *scale = &explorer->stepper;
    const pose *at = &stepper->now;
    const fh_box *box = &stepper->view->player;
    /* A step is narrower than the player, so that it never spans a wall. */
    double width = box->w > 0 && box->w < scale->unit_x ? box->w : scale->unit_x;
    double speed = fabsf(at->dx) / scale->speed_x;
    uint64_t gear = (uint64_t)(speed > 0.7) + (speed > 1.2) + (speed > 1.7);
    uint64_t manner = gear << 4 | (gear ? sign_class(at->dx) : 0) << 2 |
                      (uint64_t)stance_is_stuck(stepper) << 1 | at->grounded;
    uint64_t size = (uint64_t)grid_index(box->w / scale->unit_x * STEPS_UP + 0.37) << 8 ^
                    (uint64_t)grid_index(box->h / scale->unit_y * STEPS_UP + 0.37);
    uint64_t key = hash_add(at->mode, (uint64_t)at->room << 32 ^ size << 8 ^ manner);
    return hash_add(key, (uint64_t)grid_index(at->x / width * STEPS_ACROSS) << 32 ^
                             (uint32_t)grid_index(at->height / scale->unit_y * STEPS_UP + 0.37));
}

uint64_t stance_flags(struct explorer *explorer, struct stepper *stepper) {
    if (!explorer->flags.in_use) return 0;
    pose kept = stepper->now;
    flags_read(&explorer->flags, stepper);
    uint64_t hidden = (uint64_t)stepper->now.layer << 24 | (uint64_t)stepper->now.flags << 8 |
                      stepper->now.timers;
    stepper->now = kept;
    return hidden;
}

uint64_t stance_tile(const struct explorer *explorer, const pose *at) {
    address where = archive_address(&explorer->stepper, at);
    return hash_add(hash_add(where.room, (uint64_t)where.column), (uint64_t)where.row);
}
