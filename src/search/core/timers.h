/* Countdowns that a game does not report in `mode`: a door that stays open, a star that wears off.
 *
 * Their bytes change too often to be flags (search/core/flags.h). What gives one away is that it
 * goes on changing while the player stands still, and then stops. States are told apart by which
 * are running, as if `mode` had a bit for each. */
#pragma once

#include "search/core/stepper.h"

enum { MOST_TIMERS = 3 };

typedef struct timer {
    uint32_t word;    /* of the state */
    uint64_t bits;    /* of that word */
    uint64_t stopped; /* those bits, as a change from the level's start, once it has run out */
} timer;

typedef struct timers {
    timer found[MOST_TIMERS];
    uint32_t count;
    table judged; /* bytes already watched until they stopped, or for the longest wait */
} timers;

/* The bits of a word that differ from the level's start. */
uint64_t state_flipped(const state_changes *state, uint32_t word);

/* Stands still from the stepper's state, and says whether that showed a new timer. */
bool timers_look(timers *known, struct stepper *stepper);

/* A bit for each timer that is running in a state. */
uint8_t timers_running(const timers *known, const state_changes *state);

/* Brings the pose's `timer_age` up to date, after a tick. */
void timers_follow(const timers *known, struct stepper *stepper);
