/* Chooses the ledge at which a level's way ends, finds its edge, and measures a jump there. */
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

/* The most that the ground may drop and still be the same ledge. */
static inline double ledge_step(const struct stepper *stepper) {
    return stepper->unit_y / 2;
}

/* Fills in `*named` but for the attempt. Release both checkpoints of `*out` afterwards. */
void ledge_find_last(struct explorer *explorer, const replay *old_route, ledge *out, gap *named);

/* The input that walks in `direction`, which is -1 or 1. False if there is none. */
bool ledge_walk_input(struct explorer *explorer, int direction, uint32_t *chosen);

/* The single button that, held from a standstill, most often lifts highest, or 0. `usual` is by how
 * much. */
uint32_t ledge_jump_button(struct explorer *explorer, double *usual);

/* Whether the ground that has been reached goes no farther in `direction` than this tile of it. */
bool ledge_ends(const struct archive *archive, address ground, int direction);
