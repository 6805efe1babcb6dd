/* Chooses the ledge at which a level's way ends, and finds its edge. */
#pragma once

#include "project/replay.h"
#include "search/core/explorer.h"
#include "search/gap/gap.h"

typedef struct ledge {
    checkpoint stand;    /* a state on it */
    checkpoint brink;    /* the last state on it, walking toward the gap */
    uint32_t walk_input; /* which walks that way */
    double width;        /* the player's */
    double aim_x, aim_height;
} ledge;

/* Fills in `*named` as far as its guide and aim. Release both checkpoints of `*out` afterwards. */
void ledge_find_last(struct explorer *explorer, const replay *old_route, ledge *out, gap *named);

/* Whether a player who lets go of the buttons at `from` stays on the ground for a moment. The
 * stepper is left at the end of that. */
bool ledge_holds(struct explorer *explorer, const checkpoint *from);

typedef LIST(checkpoint) stands;

/* Up to `most` states on the ground, spread over the level. They are borrowed from the archive
 * until the explorer next steps. Release the list with LIST_FREE. */
stands ledge_samples(const struct archive *archive, size_t most);
