/* Stochastic hill climbing over inputs: keep the best trajectory, try random changes to its timing,
 * and stop when those have gained nothing for long enough.
 *
 * The caller plays and scores each trial, so one climb serves any measure:
 *     hill_climb climb = hill_climb_begin(&rules);
 *     hill_climb_offer(stepper, &climb, first, score_of(first));
 *     while (hill_climb_goes_on(stepper, &climb)) {
 *         trajectory *trial = hill_climb_mutant(stepper, &climb, UINT32_MAX, climb.tick + 1);
 *         hill_climb_offer(stepper, &climb, trial, score_of(trial));
 *         trajectory_release(stepper, trial);
 *     }
 *     trajectory_release(stepper, climb.best);
 * search/route/elite_table.h runs many climbs at once. */
#pragma once

#include "search/core/explorer.h"

/* Inputs played whole from one state, with no merging of states on the way. The
 * archive loses a little of a jump each time it merges two states, and over a long glide that adds
 * up to a missed ledge. */
typedef struct trajectory {
    checkpoint base;
    inputs moves;
    seed_class class; /* of the elite that it first set off from */
    uint32_t tick;    /* how far it has been played */
    uint32_t takeoff; /* the last tick up to that one on the ground */
    uint32_t users;
} trajectory;

/* One with no moves yet, for trajectory_release. */
trajectory *trajectory_new(const checkpoint *base, seed_class class);
void trajectory_release(struct stepper *stepper, trajectory *old); /* NULL is allowed */

/* Adds about a second of random inputs to `moves`. */
void trajectory_improvise(struct stepper *stepper, inputs *moves);

/* Called after each tick of a trajectory that does not end the run. */
typedef void trajectory_watcher(struct explorer *explorer, void *context);

/* Plays the moves from the base, and holds the last input until the player lands. Afterwards the
 * moves are what was played. */
void trajectory_play(struct explorer *explorer, trajectory *trial, trajectory_watcher *watch,
                     void *context);

typedef struct climb_rules {
    uint32_t patience;     /* tries after each gain */
    uint32_t most_gains;   /* later ones earn no tries; 0: no limit */
    double least_gain;     /* a rise in score must be more than this to count as a gain */
    bool strict;           /* refuse an equal score; taking it lets a climb cross a plateau */
    bool one_gain_a_trial; /* however often the trial is offered as it plays */
} climb_rules;

typedef struct hill_climb {
    const climb_rules *rules;
    trajectory *best; /* NULL until the first offer; for trajectory_release */
    double score;
    uint32_t tick, takeoff; /* those of `best`, when it was offered */
    uint32_t tries, gains;
} hill_climb;

hill_climb hill_climb_begin(const climb_rules *rules);

/* Shares `trial` as the new best, and returns true, if its score is good enough. */
bool hill_climb_offer(struct stepper *stepper, hill_climb *climb, trajectory *trial, double score);

/* Takes one of the tries that are left. False if there is none, or the stepper has halted. */
bool hill_climb_goes_on(const struct stepper *stepper, hill_climb *climb);

/* A new trajectory, of the first `ticks` ticks of the best. */
trajectory *hill_climb_prefix(const hill_climb *climb, uint32_t ticks);

/* The same, mutated (search/route/mutation.h) in its first `within` ticks. */
trajectory *hill_climb_mutant(struct stepper *stepper, const hill_climb *climb, uint32_t ticks,
                              uint32_t within);

/* The stepper has just played the first `ticks` ticks of the best. Later trials start from here. */
void hill_climb_rebase(struct stepper *stepper, hill_climb *climb, uint32_t ticks);
