/* The route editor. A cursor moves along a route; an edit replaces the ticks from there, and is
 * kept only if the route still arrives and has become no worse.
 *
 * Playing every edit to the end would cost the square of the route's length. So one that falls
 * back into step with the old run is kept unverified, and the cursor, which plays each tick that it
 * passes, verifies it. If it was wrong, the editor goes back to the last route that was seen to
 * arrive, and asks more of later edits. Only such a route is ever handed back. */
#pragma once

#include "search/core/stepper.h"

/* A route, tick by tick. As in a text editor's buffer, an edit leaves a hole behind the cursor, so
 * that the ticks ahead keep their numbers. */
typedef struct route_buffer {
    LIST(uint32_t) held; /* on each tick from the stepper's start */
    LIST(pose) poses;    /* before each tick, and after the last */
    uint32_t passed;     /* ticks before the hole */
    uint32_t cursor;
    checkpoint at_cursor;
} route_buffer;

typedef struct route_editor {
    struct stepper *stepper;
    route_buffer now;
    uint32_t patience; /* ticks for which an edit may stay far from the old path */
    bool suffix_moved; /* the rest of the route goes elsewhere; for the caller to clear */

    bool unverified;       /* `now` has edits that have not been played to the end */
    route_buffer verified; /* if so, the last route that was */
    uint64_t caution;      /* ticks that an edit must stay in step for */
    table lasted;          /* an edit that failed -> ticks of the old route that it had played */
    table failures;        /* such an edit, with the inputs of those ticks */
    table doomed;          /* hashes of states that failed trials went through in this pass */
    LIST(uint64_t) trial_hashes;
    LIST(uint32_t) trial_held;
    LIST(pose) trial_poses;
    goal_predicate own_goal; /* the stepper's, to give back */
    halt own_halt;
} route_editor;

/* Borrows the stepper until editor_close. False if `whole` does not arrive in the budget. */
bool editor_open(route_editor *self, struct stepper *stepper, goal_predicate wanted,
                 const inputs *whole);

/* Writes the route back to `whole`, if editor_open succeeded, and releases everything. */
void editor_close(route_editor *self, inputs *whole);

/* The number of the tick after the last. After editor_rewind, that is the route's length. */
static inline uint32_t editor_end(const route_editor *self) {
    return (uint32_t)self->now.held.count;
}

/* What is held on the tick before the cursor. */
static inline uint32_t editor_held_before(const route_editor *self) {
    return self->now.passed ? self->now.held.items[self->now.passed - 1] : 0;
}

/* Verifies any edits that need it, and moves the cursor to the start. */
void editor_rewind(route_editor *self);

/* Moves the cursor on, or back if that shows an edit to be wrong. False at the end of the route or
 * of the budget. */
bool editor_advance(route_editor *self, uint32_t ticks);

/* Tries `patch` in place of the ticks from the cursor up to `rejoin`. */
bool editor_try(route_editor *self, const inputs *patch, uint32_t rejoin);

/* After stepping the stepper directly: whether it arrived. Clears that, so that it can go on. */
bool editor_take_arrival(route_editor *self);
