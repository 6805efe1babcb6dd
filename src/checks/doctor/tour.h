/* Explores a level twice: once plainly, and once with every variation at the same time. Exploring
 * depends on nothing but the views, so the two tours are the same on every tick unless the game is
 * not. That tests every explored route for the price of two. */
#ifndef CHECKS_DOCTOR_TOUR_H
#define CHECKS_DOCTOR_TOUR_H

#include "checks/doctor/keys.h"

/* Empty when zeroed. */
typedef struct tour {
    uint64_t ticks, cells;
    inputs deepest; /* a long route to the farthest cell */
    key_findings keys;

    bool parted;
    inputs parting;       /* the route on which the second tour saw something else */
    input_lists suspects; /* routes that changed memory outside a declared state */
    string_list outside;  /* what they changed */
    char *not_held;       /* why the second tour could not have automatic snapshots, or NULL */
} tour;

/* Each `round` explores differently. False if the game crashed or the like, and then `result` has
 * been judged. Release `*out` with tour_free either way. */
bool tour_take(level_context *level, uint64_t ticks, uint64_t round, tour *out,
               struct result *result);

void tour_free(tour *taken);

#endif
