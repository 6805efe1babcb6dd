/* A route under edit. A cursor moves along it; an edit replaces the ticks from there, and is kept
 * only if the route still arrives and has become no worse.
 *
 * Playing every edit to the end would cost the square of the route's length. So one that falls
 * back into step with the old run is taken on trust, and the cursor, which plays each tick that it
 * passes, finds out. If the trust was misplaced, the draft goes back to the last route that was
 * seen to arrive, and trusts less. Only such a route is ever handed back. */
#ifndef SEARCH_ROUTE_EDITOR_H
#define SEARCH_ROUTE_EDITOR_H

#include "search/core/stepper.h"

typedef LIST(uint32_t) held_list;
typedef LIST(pose) pose_list;

/* An edit leaves a hole behind the cursor, so that the ticks ahead keep their numbers. */
typedef struct reel {
    held_list held;  /* on each tick from the stepper's start */
    pose_list poses; /* before each tick, and after the last */
    uint32_t passed; /* ticks before the hole */
    uint32_t cursor;
    checkpoint at_cursor;
} reel;

typedef struct draft {
    struct stepper *stepper;
    reel now;
    uint32_t patience; /* ticks for which an edit may stay far from the old path */
    bool suffix_moved; /* the rest of the route goes elsewhere; for the caller to clear */

    reel sound;       /* the last that was seen to arrive, while `trusting` */
    bool trusting;    /* `now` has edits that have not been played to the end */
    uint64_t caution; /* ticks that an edit must stay in step for */
    table lasted;     /* an edit that failed -> ticks of the old route that it had played */
    table failures;   /* such an edit, with the inputs of those ticks */
    table doomed;     /* landmarks of the trials that failed in this pass */
    LIST(uint64_t) trial_landmarks;
    held_list trial_held;
    pose_list trial_poses;
    goal_predicate walkers_own;
    halt walkers_halt;
} draft;

/* Borrows the stepper until draft_close. False if `whole` does not arrive in the budget. */
bool draft_open(draft *route, struct stepper *stepper, goal_predicate wanted, const inputs *whole);

/* Writes the route back to `whole`, if draft_open succeeded, and releases everything. */
void draft_close(draft *route, inputs *whole);

/* The number of the tick after the last. After draft_rewind, that is the route's length. */
uint32_t draft_end(const draft *route);

/* What is held on the tick before the cursor. */
uint32_t draft_held_before(const draft *route);

/* Plays out any edits that are still on trust, and moves the cursor to the start. */
void draft_rewind(draft *route);

/* Moves the cursor on, or back if that shows an edit to be wrong. False at the end of the route or
 * of the budget. */
bool draft_advance(draft *route, uint32_t ticks);

/* Tries `patch` in place of the ticks from the cursor up to `rejoin`. */
bool draft_try(draft *route, const inputs *patch, uint32_t rejoin);

/* After stepping the stepper directly: whether it arrived. Clears that, so that it can go on. */
bool draft_take_arrival(draft *route);

#endif
