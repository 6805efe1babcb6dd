#include "search/route/hill_climb.h"

#include <math.h>

#include "search/route/mutation.h"

hill_climb hill_climb_begin(const climb_rules *rules) {
    return (hill_climb){.rules = rules, .score = -INFINITY};
}

bool hill_climb_offer(struct stepper *stepper, hill_climb *climb, trajectory *trial, double score) {
    const climb_rules *rules = climb->rules;
    if (score < climb->score || (rules->strict && score == climb->score)) return false;
    bool counted =
        rules->one_gain_a_trial && climb->best == trial && climb->tries == rules->patience;
    if (score > climb->score + rules->least_gain && !counted &&
        (!rules->most_gains || climb->gains++ < rules->most_gains))
        climb->tries = rules->patience;
    trial->users++;
    trajectory_release(stepper, climb->best);
    climb->best = trial;
    climb->score = score;
    climb->tick = trial->tick;
    climb->takeoff = trial->takeoff;
    return true;
}

bool hill_climb_goes_on(const struct stepper *stepper, hill_climb *climb) {
    if (stepper->halt || !climb->tries) return false;
    climb->tries--;
    return true;
}

trajectory *hill_climb_prefix(const hill_climb *climb, uint32_t ticks) {
    trajectory *trial = trajectory_new(&climb->best->base, climb->best->class);
    inputs_add_slice(&trial->moves, &climb->best->moves, 0, ticks);
    return trial;
}

trajectory *hill_climb_mutant(struct stepper *stepper, const hill_climb *climb, uint32_t ticks,
                              uint32_t within) {
    trajectory *trial = hill_climb_prefix(climb, ticks);
    mutate_moves(stepper, &trial->moves, within);
    return trial;
}

void hill_climb_rebase(struct stepper *stepper, hill_climb *climb, uint32_t ticks) {
    checkpoint here = stepper_save(stepper);
    trajectory *rest = trajectory_new(&here, climb->best->class);
    stepper_release(stepper, &here);
    inputs_add_slice(&rest->moves, &climb->best->moves, ticks, UINT64_MAX);
    trajectory_release(stepper, climb->best);
    climb->best = rest;
    climb->tick -= ticks;
    climb->takeoff = climb->takeoff > ticks ? climb->takeoff - ticks : 0;
}
