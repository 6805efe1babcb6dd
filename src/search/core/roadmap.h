/* A roadmap: the tiles of ground as a graph, whose edges are the walks and leaps that have been
 * seen to lead from one to another. The archive knows only the way from the start to each tile.
 * This knows the way between any two, though roughly: a leap may fail when it is played again. */
#pragma once

#include "search/core/archive.h"

#define ROADMAP_FAR UINT32_MAX

typedef struct hop {
    uint32_t from, to; /* tiles of the archive */
    uint32_t ticks;
    uint32_t failures;   /* for the caller to count; each raises its cost, and a few close it */
    double x;            /* of the take-off */
    double across, rise; /* from there to the landing */
    inputs leap;         /* empty for a walk, and for a guess */
    bool is_walk;
    bool is_guess; /* only the opposite hop has been seen */
} hop;

typedef LIST(uint32_t) number_list;

/* Empty when zeroed. */
typedef struct roadmap {
    LIST(hop) hops;
    table numbers;               /* pair of tiles -> hop */
    LIST(struct junction) tiles; /* by the archive's numbers */
    LIST(struct stride) strides; /* how each input moves the player along the ground */
    number_list leaps;           /* the hops that have one, within a room */
    double highest_rise;
} roadmap;

/* Call after each tick that was archived. `before` is the pose that `held` was played from. */
void roadmap_note(roadmap *map, const struct archive *archive, struct stepper *stepper,
                  const pose *before, uint32_t held);

typedef enum roadmap_way { ROADMAP_FROM, ROADMAP_TO } roadmap_way;

/* Replaces `ticks` with the cost of the way from or to `origin`, for each tile; or ROADMAP_FAR. */
void roadmap_measure(const roadmap *map, uint32_t origin, roadmap_way way, number_list *ticks);

/* The first hop of the best way from `origin`, given the ticks to where it leads; or NULL. The
 * pointer dies with the next roadmap_note. */
hop *roadmap_next(roadmap *map, uint32_t origin, const number_list *ticks_to);

/* The tile that a walk leads on to, in a `direction` of x; or ARCHIVE_NONE. */
uint32_t roadmap_beside(const roadmap *map, uint32_t origin, int direction);

/* The input that walks best in a `direction` of x. */
uint32_t roadmap_walk(const roadmap *map, const struct stepper *stepper, int direction);

/* Any that walks about as well, whatever else it presses. */
uint32_t roadmap_any_walk(const roadmap *map, struct stepper *stepper, int direction);

/* The plainest input that jumps. */
uint32_t roadmap_jump(const roadmap *map, const struct stepper *stepper);

size_t roadmap_bytes(const roadmap *map);
void roadmap_free(roadmap *map);
