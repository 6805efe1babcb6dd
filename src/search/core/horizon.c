#include "search/core/horizon.h"

#include <math.h>

enum {
    FOLLOWED = 400,     /* player sizes beyond a landmark */
    WALK_SECONDS = 300, /* after which a floor is taken as endless */
    TURN_SECONDS = 1    /* for an input to get the player walking outward */
};

static bool is_level(const struct stepper *stepper, double height) {
    return fabs(stepper->now.height - height) < stepper->unit_y / 2;
}

/* Whether some one button walks on over level ground, and nothing ever comes of it. */
static bool walks_on(struct stepper *stepper, int direction) {
    checkpoint here = stepper_save(stepper);
    uint32_t turning = stepper_ticks_in(stepper, TURN_SECONDS);
    uint32_t ticks = stepper_ticks_in(stepper, WALK_SECONDS), tick = 0;
    for (size_t i = 0; i < stepper->options.mask_count && tick < ticks; i++) {
        uint32_t held = stepper->options.masks[i];
        if (held & (held - 1)) continue;
        const pose *now = &stepper->now;
        for (tick = 0; tick < ticks && stepper_step(stepper, held); tick++)
            if (!is_level(stepper, here.pose.height) || now->room != here.pose.room ||
                now->mode != here.pose.mode || (tick > turning && now->dx * (float)direction <= 0))
                break;
        stepper_restore(stepper, &here);
    }
    stepper->view = target_observe(stepper->target);
    stepper_release(stepper, &here);
    return tick == ticks;
}

bool horizons_are_passed(horizons *known, struct stepper *stepper) {
    const pose *now = &stepper->now;
    uint64_t room = hash_add(0, now->room);
    const uint32_t *first = table_find(&known->rooms, room);
    if (!first) {
        if (!now->grounded) return false;
        *table_put(&known->rooms, room, NULL) = (uint32_t)known->sides.count;
        for (int side = 0; side < 2; side++)
            LIST_PUSH(&known->sides, ((landmark){now->x, now->height, false}));
        return false;
    }
    int direction = now->x < known->sides.items[*first].x ? -1 : 1;
    landmark *last = &known->sides.items[*first + (direction > 0)];
    double beyond = (now->x - last->x) * direction / stepper->unit_x;
    bool far = beyond > FOLLOWED;
    if (beyond <= 0 || !now->grounded) return far && last->endless;
    if (far && !last->endless && is_level(stepper, last->height))
        known->any_endless |= last->endless = walks_on(stepper, direction);
    if (!is_level(stepper, last->height) || (far && !last->endless)) {
        *last = (landmark){now->x, now->height, false};
        return false;
    }
    return far;
}

bool horizons_hide(const horizons *known, const pose *at) {
    const uint32_t *first = table_find(&known->rooms, hash_add(0, at->room));
    if (!first) return false;
    const landmark *left = &known->sides.items[*first], *right = left + 1;
    return (left->endless && at->x < left->x) || (right->endless && at->x > right->x);
}

void horizons_free(horizons *known) {
    table_free(&known->rooms);
    LIST_FREE(&known->sides);
}
