/* Chooses the ledge at which a level's way ends, and finds its edge. */
#ifndef SEARCH_LEDGE_H
#define SEARCH_LEDGE_H

#include "project/replay.h"
#include "search/gap.h"
#include "search/survey.h"

typedef struct ledge {
    mark stand;          /* a state on it */
    mark brink;          /* the last state on it, walking toward the gap */
    uint32_t walk_input; /* which walks that way */
    double width;        /* the player's */
    double aim_x, aim_height;
} ledge;

/* Fills in `*named` as far as its guide and aim. Release both marks of `*out` afterwards. */
void ledge_find_last(survey *land, const replay *old_route, ledge *out, gap *named);

/* Whether a player who lets go of the buttons at `from` stays on the ground for a moment. The
 * walker is left at the end of that. */
bool ledge_holds(survey *land, const mark *from);

typedef LIST(mark) stands;

/* Up to `most` states on the ground, spread over the level. They are borrowed from the atlas until
 * the survey next steps. Release the list with LIST_FREE. */
stands ledge_samples(const atlas *map, size_t most);

#endif
