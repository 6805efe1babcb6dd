#include "checks/softlock/stance.h"

#include <math.h>

enum { STEPS_ACROSS = 2, STEPS_UP = 8 /* in a player size */ };

bool stance_is_stuck(const walker *walk) {
    return walk->now.ignored == walk->buttons && walk->now.still * 5.0 >= walk->tick_hz;
}

uint64_t stance_of(const survey *land, const walker *walk) {
    const walker *scale = &land->walk;
    const pose *at = &walk->now;
    const fh_box *box = &walk->view->player;
    /* A step is narrower than the player, so that it never spans a wall. */
    double width = box->w > 0 && box->w < scale->unit_x ? box->w : scale->unit_x;
    double speed = fabsf(at->dx) / scale->speed_x;
    uint64_t gear = (uint64_t)(speed > 0.7) + (speed > 1.2) + (speed > 1.7);
    uint64_t manner = gear << 4 | (gear ? sign_class(at->dx) : 0) << 2 |
                      (uint64_t)stance_is_stuck(walk) << 1 | at->grounded;
    uint64_t size = (uint64_t)grid_index(box->w / scale->unit_x * STEPS_UP + 0.37) << 8 ^
                    (uint64_t)grid_index(box->h / scale->unit_y * STEPS_UP + 0.37);
    uint64_t key = hash_add(at->mode, (uint64_t)at->room << 32 ^ size << 8 ^ manner);
    return hash_add(key, (uint64_t)grid_index(at->x / width * STEPS_ACROSS) << 32 ^
                             (uint32_t)grid_index(at->height / scale->unit_y * STEPS_UP + 0.37));
}

uint64_t stance_facts(survey *land, walker *walk) {
    if (!land->facts.in_use) return 0;
    pose kept = walk->now;
    facts_read(&land->facts, walk);
    uint64_t hidden =
        (uint64_t)walk->now.layer << 24 | (uint64_t)walk->now.facts << 8 | walk->now.timers;
    walk->now = kept;
    return hidden;
}

uint64_t stance_spot(const survey *land, const pose *at) {
    address where = atlas_address(&land->walk, at);
    return hash_add(hash_add(where.room, (uint64_t)where.column), (uint64_t)where.row);
}
