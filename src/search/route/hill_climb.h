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

#include "search/route/trajectory.h"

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
