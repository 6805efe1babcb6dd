/* A route under edit. A cursor moves along it; an edit replaces the ticks from there, and is kept
 * only if the route still arrives and has become no worse. */
#ifndef SEARCH_DRAFT_H
#define SEARCH_DRAFT_H

#include "search/walker.h"

typedef LIST(uint32_t) held_list;
typedef LIST(pose) pose_list;

typedef struct draft {
    walker *walk;
    held_list held;  /* on each tick from the walker's start */
    pose_list poses; /* before each tick, and after the last */
    uint32_t cursor;
    mark at_cursor;
    bool suffix_moved; /* the last edit that was kept changed where the rest of the route goes */

    held_list trial_held;
    pose_list trial_poses;
    quest walkers_own;
    halt walkers_halt;
} draft;

/* Borrows the walker until draft_close. False if `route` does not arrive, or the budget is spent.
 */
bool draft_open(draft *route, walker *walk, quest wanted, const inputs *whole);

/* Writes the route back to `whole`, if draft_open succeeded, and releases everything. */
void draft_close(draft *route, inputs *whole);

uint32_t draft_ticks(const draft *route);
void draft_rewind(draft *route);

/* Moves the cursor on. False at the end of the route or of the budget. */
bool draft_advance(draft *route, uint32_t ticks);

/* Tries `patch` in place of the ticks from the cursor up to `rejoin`. */
bool draft_try(draft *route, const inputs *patch, uint32_t rejoin);

/* After stepping the walker directly: whether it arrived. Clears that, so that it can go on. */
bool draft_take_arrival(draft *route);

#endif
