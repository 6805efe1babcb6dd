/* Looks for a way out of a state: an ending that the question allows, or a known-safe state, which
 * is one with the full key (samples.h) of a state that got out before. The last is a guess, which
 * makes most states cheap to clear. It can hide a trap but never invent one, and a `strict` attempt
 * does without it.
 *
 * Every attempt stays within the budget of the explorer's stepper. One that fails says nothing if
 * that has no ticks left. */
#pragma once

#include "checks/softlock/known_route.h"
#include "search/core/explorer.h"
#include "search/search.h"

typedef struct safe_state {
    uint64_t key;
    double resource; /* the least with which a way out was found */
    bool hard_won;   /* by a search or a long wait, which is not to be done twice */
} safe_state;

/* Zero it, and set the first two. */
typedef struct escaper {
    struct explorer *explorer; /* the coverage run's */
    const search_options *options;
    question asked;
    bool strict;
    const table *distrusted; /* optional: tiles in which no state counts as known-safe */
    known_route route;       /* optional */
    const table *fence;      /* optional: to stand outside these tiles is to be out */

    bool met_death; /* a search has, in a game that respawns */

    LIST(safe_state) safe;
    table safe_numbers; /* by full key */

    /* What the last attempt saw: its tiles, and the tiles and full keys of its steady states. */
    table tiles, steady_tiles, keys;

    /* The run that is being played. */
    struct stepper *stepper;
    pose origin;
    uint64_t last_view_key;
    LIST(safe_state) path; /* known-safe if it gets out */
} escaper;

/* Plays the rest of `route`, which leads through `from` to a way out. All that it passes becomes
 * known-safe. */
void escape_learn(escaper *self, const checkpoint *from, const inputs *route, bool hard_won);

/* A few short runs of random play, and a long one. */
bool escape_quickly(escaper *self, const checkpoint *from);

/* A whole search, for `ticks`, unless the known route leads out; behind a fence, that is not
 * tried. If `patient`, it also waits far longer than a search would, for a
 * timer to kill the player. `approximated` may be NULL. */
verdict escape_by_search(escaper *self, const checkpoint *from, uint64_t ticks, bool patient,
                         string_list *approximated);

void escaper_free(escaper *self);
