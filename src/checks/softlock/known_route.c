#include "checks/softlock/known_route.h"

enum { MOST_PASSES = 3 /* of the route by one place, that are taken up */ };

static const double near_sizes = 1;

void known_route_learn(known_route *self, struct stepper *stepper, const inputs *moves) {
    self->moves = moves;
    stepper_restore(stepper, &stepper->start);
    input_cursor at = inputs_begin(moves);
    uint32_t tick = 0;
    do {
        table_add(&self->identities, target_identity(stepper->target));
        if (!tick || stepper->now.grounded)
            LIST_PUSH(&self->points, (route_point){stepper->now, tick});
        tick++;
    } while (inputs_next(&at) && stepper_step(stepper, at.held));
    if (stepper->halt == HALT_FOUND) stepper->halt = HALT_NONE;
}

bool known_route_holds(const known_route *self, struct target *target) {
    return self->moves && table_find(&self->identities, target_identity(target));
}

/* In player sizes. A difference in speed counts for what it comes to in a tick. */
static double distance(const struct stepper *scale, const pose *a, const pose *b) {
    if (a->room != b->room || a->mode != b->mode) return INFINITY;
    return stepper_apart(scale, fabs(a->x - b->x) + fabsf(a->dx - b->dx), a->height - b->height);
}

bool known_route_leads_out(const known_route *self, struct stepper *stepper, const checkpoint *from,
                           question asked) {
    if (!stepper_restore(stepper, from)) return false;
    if (known_route_holds(self, stepper->target)) return true;
    const route_point *nearest = NULL;
    double least = near_sizes;
    for (size_t i = 0, passes = 0; i <= self->points.count && passes < MOST_PASSES; i++) {
        const route_point *point = i < self->points.count ? &self->points.items[i] : NULL;
        double apart = point ? distance(stepper, &point->pose, &from->pose) : INFINITY;
        if (apart < least) nearest = point, least = apart;
        if (!nearest || apart < near_sizes) continue;
        stepper_restore(stepper, from);
        if (!stepper_play_slice(stepper, self->moves, nearest->tick, UINT64_MAX)) {
            if (stepper->halt == HALT_BUDGET) return false;
            if (stepper->halt || ending_is_way_out(asked, stepper)) return true;
        }
        nearest = NULL, least = near_sizes, passes++;
    }
    return false;
}

const route_point *known_route_first_in(const known_route *self, const struct stepper *scale,
                                        const table *tiles) {
    for (size_t i = 0; i < self->points.count; i++)
        if (table_find(tiles, state_key(scale, &self->points.items[i].pose, TILE_RESOLUTION)))
            return &self->points.items[i];
    return NULL;
}

void known_route_free(known_route *self) {
    table_free(&self->identities);
    LIST_FREE(&self->points);
}
