/* The route that is known to win a level, as evidence against a trap. No search is needed from a
 * state that is on it, and from a state beside it the rest of the route may well win too. */
#pragma once

#include "checks/softlock/question.h"
#include "search/core/state_key.h"

typedef struct route_point {
    pose pose;
    uint32_t tick;
} route_point;

/* Empty when zeroed, and then it is evidence of nothing. */
typedef struct known_route {
    const inputs *moves;
    table identities;         /* of all its states */
    LIST(route_point) points; /* its start, and wherever it is on the ground */
} known_route;

/* Plays `moves`, which win and must outlive `self`, from the stepper's start. */
void known_route_learn(known_route *self, struct stepper *stepper, const inputs *moves);

/* Whether the target's state is equal to one on the route. */
bool known_route_holds(const known_route *self, struct target *target);

/* Whether `from` is on the route, or taking the route up where it passes by is a way out. */
bool known_route_leads_out(const known_route *self, struct stepper *stepper, const checkpoint *from,
                           question asked);

/* The first point in one of `tiles`, which are keys at TILE_RESOLUTION, or NULL. */
const route_point *known_route_first_in(const known_route *self, const struct stepper *scale,
                                        const table *tiles);

void known_route_free(known_route *self);
