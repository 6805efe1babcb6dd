/* The inputs that are worth trying from every cell of a fine grid. A game with a dozen buttons has
 * hundreds of inputs, and most differ only in buttons that do nothing to the player. */
#ifndef SEARCH_REPERTOIRE_H
#define SEARCH_REPERTOIRE_H

#include "search/survey.h"

enum { REPERTOIRE_MOST_TRIES = 37 };

typedef struct repertoire {
    uint32_t lively;      /* the buttons seen to change the view; all, if there are few inputs */
    LIST(uint32_t) masks; /* the inputs that hold no others */
    size_t tries;         /* from each cell; if that is not all inputs, some are drawn at random */
} repertoire;

/* Tries each button in mapped states. Call it again when more has been mapped. */
void repertoire_learn(repertoire *known, survey *land);

/* The input for a try, counted from 0. */
uint32_t repertoire_input(const repertoire *known, walker *walk, size_t attempt);

/* One of a few numbers, equal for inputs that need not be told apart. */
uint32_t repertoire_class(const repertoire *known, uint32_t held);

#endif
