/* Looks for a way out of a state: a win, a death, or a situation from which one was found before.
 * The last is a guess, which makes most states cheap to clear. It can hide a trap but never invent
 * one, and a `strict` attempt does without it. */
#ifndef CHECKS_SOFTLOCK_ESCAPE_H
#define CHECKS_SOFTLOCK_ESCAPE_H

#include "search/core/explorer.h"
#include "search/search.h"

typedef struct haven {
    double resource; /* the least with which a way out was found */
    bool hard_won;   /* by a search or a long wait, which is not to be done twice */
} haven;

typedef struct passage {
    uint64_t situation;
    double resource;
} passage;

/* Zero it, and set the first two. */
typedef struct escaper {
    struct explorer *explorer; /* the coverage run's */
    const search_options *options;
    bool strict;
    const table *distrusted; /* optional: tiles in which havens do not count */

    table haven_numbers; /* by situation */
    LIST(haven) havens;
    table tiles;      /* that the last attempt saw */
    table situations; /* the steady ones, likewise */

    struct stepper *stepper; /* that is making the attempt */
    pose origin;
    uint64_t last_stance;
    LIST(passage) path;
} escaper;

/* Plays `moves` from `from`. They are known to get out, so all that they pass becomes a haven. */
void escape_learn(escaper *self, const checkpoint *from, const inputs *moves, bool hard_won);

/* A few short runs of random play, and a long one. */
bool escape_quickly(escaper *self, const checkpoint *from);

/* The whole scheduler, for `ticks`. If `patient`, it also waits far longer than the scheduler
 * would, for a timer to kill the player. `approximated` may be NULL. */
verdict escape_by_search(escaper *self, const checkpoint *from, uint64_t ticks, bool patient,
                         string_list *approximated);

bool escape_is_haven(const escaper *self, uint64_t situation);

void escaper_free(escaper *self);

#endif
