/* A differential run explores a level twice: once plainly, and once with every variation at the
 * same time. Exploring depends on nothing but the views, so the two are the same on every tick
 * unless the game is not. That tests every explored route for the price of two.
 *
 * Where an instance is kept, this also tests its reset. The plain exploration follows a reset, and
 * the varied one takes the only cold start. Before it explores, it plays one route straight
 * through, and the kept instance must then give the same views after another reset. */
#pragma once

#include "checks/doctor/keys.h"

typedef struct differential_run {
    /* From the plain exploration. */
    uint64_t ticks, cells;
    inputs deepest; /* a long route to the farthest cell */
    key_findings keys;

    /* From the varied one. */
    bool diverged;
    inputs divergence;      /* the route on which the views differed */
    LIST(inputs) suspects;  /* routes that changed untracked state */
    string_list untracked;  /* what they changed */
    char *hold_all_refusal; /* why its snapshots could not hold everything, or NULL */
} differential_run;

/* Each exploration takes `ticks`, which must cover the level's route, and each `round` explores
 * differently. False if the game crashed or the like, and then `result` has been judged. Release
 * `*out` with differential_run_free either way. */
bool differential_explore(level_context *level, uint64_t ticks, uint64_t round,
                          differential_run *out, struct result *result);

void differential_run_free(differential_run *run);
