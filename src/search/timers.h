/* Countdowns that a game does not report in `mode`: a door that stays open, a star that wears off.
 *
 * Their bytes change too often to be facts (search/facts.h). What gives one away is that it goes on
 * changing while the player stands still, and then stops. States are told apart by which are
 * running, as if `mode` had a bit for each. */
#ifndef SEARCH_TIMERS_H
#define SEARCH_TIMERS_H

#include "search/walker.h"

enum { MOST_TIMERS = 3 };

typedef struct timer {
    uint32_t word;       /* of the state */
    uint64_t bits;       /* of that word */
    uint64_t stopped;    /* those bits, as a change from the level's start, once it has run out */
    const void *address; /* of the word */
} timer;

typedef struct timers {
    timer found[MOST_TIMERS];
    uint32_t count;
    table judged; /* bytes already watched until they stopped, or for the longest wait */
} timers;

/* Stands still from the walker's state, and says whether that showed a new timer. */
bool timers_look(timers *known, walker *walk);

/* A bit for each timer that is running in a state. */
uint8_t timers_running(const timers *known, const state_changes *state);

/* Brings the pose's `timer_age` up to date, after a tick. */
void timers_follow(const timers *known, walker *walk);

void timers_free(timers *known);

#endif
