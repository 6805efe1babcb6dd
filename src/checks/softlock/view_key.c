#include "checks/softlock/view_key.h"

enum { STEPS_ACROSS = 2, STEPS_UP = 8, SIZE_STEPS = 8 /* all in a player size */ };

static const double stuck_seconds = 0.2;

bool player_is_stuck(const struct stepper *stepper) {
    return stepper->now.ignored == stepper->buttons &&
           stepper->now.still >= stuck_seconds * stepper->tick_hz;
}

uint64_t view_key(const struct explorer *explorer, const struct stepper *stepper) {
    const struct stepper *scale = &explorer->stepper;
    const pose *at = &stepper->now;
    const fh_box *box = &stepper->view->player;
    /* A step is narrower than the player, so that it never spans a wall. */
    double narrowing = box->w > 0 && box->w < scale->unit_x ? scale->unit_x / box->w : 1;
    resolution steps = {
        .x = STEPS_ACROSS * narrowing, .y = STEPS_UP, .parts = KEY_MODE | KEY_GROUNDED};
    uint64_t speed = speed_class(scale, at);
    uint64_t motion = speed << 3 | (speed ? sign_class(at->dx) : 0) << 1 | player_is_stuck(stepper);
    uint64_t size = (uint64_t)grid_row(box->w / scale->unit_x * SIZE_STEPS) << 8 ^
                    (uint64_t)grid_row(box->h / scale->unit_y * SIZE_STEPS);
    return hash_add(state_key(scale, at, steps), size << 8 ^ motion);
}

uint64_t hidden_key(struct explorer *explorer, struct stepper *stepper) {
    if (!explorer->flags.in_use) return 0;
    pose kept = stepper->now;
    flags_read(&explorer->flags, stepper);
    const pose *now = &stepper->now;
    uint64_t key = (uint64_t)now->flag_set << 24 | (uint64_t)now->flags << 8 | now->timers;
    stepper->now = kept;
    return key;
}
