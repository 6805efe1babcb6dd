/* The inputs that are worth trying from every cell of a fine grid. A game with a dozen buttons has
 * hundreds of inputs, and most differ only in buttons that do nothing to the player. */
#pragma once

#include "search/core/explorer.h"

enum { ACTION_SET_MOST_TRIES = 37 };

typedef struct action_set {
    uint32_t effective;   /* the buttons seen to change the view; all, if there are few inputs */
    LIST(uint32_t) masks; /* the inputs that hold no others */
    size_t tries;         /* from each cell; if that is not all inputs, some are drawn at random */
} action_set;

/* Tries each button from the archive's elites. Call it again when the archive has grown. */
void action_set_learn(action_set *known, struct explorer *explorer);

/* The input for a try, counted from 0. */
uint32_t action_set_input(const action_set *known, struct stepper *stepper, size_t attempt);

/* One of a few numbers, equal for inputs that need not be told apart. */
uint32_t action_set_class(const action_set *known, uint32_t held);
