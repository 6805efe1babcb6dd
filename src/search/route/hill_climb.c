#include "search/route/hill_climb.h"

#include <math.h>

#include "search/core/rollout.h"
#include "search/route/mutation.h"

static const double improvised_seconds = 0.8;
static const double stuck_seconds = 0.25; /* still in the air for so long, it will not land */

trajectory *trajectory_new(const checkpoint *base, seed_class class) {
    trajectory *trial = memory_new(1, sizeof *trial);
    *trial = (trajectory){.base = checkpoint_share(base), .class = class, .users = 1};
    return trial;
}

void trajectory_release(struct stepper *stepper, trajectory *old) {
    if (!old || --old->users) return;
    stepper_release(stepper, &old->base);
    LIST_FREE(&old->moves);
    free(old);
}

void trajectory_improvise(struct stepper *stepper, inputs *moves) {
    uint64_t style = rng_next(&stepper->random);
    for (uint32_t ticks = 0; ticks < stepper_ticks_in(stepper, improvised_seconds);) {
        input_run run = style_next(stepper, style);
        inputs_add(moves, run.held, run.ticks);
        ticks += run.ticks;
    }
}

void trajectory_play(struct explorer *explorer, trajectory *trial, trajectory_watcher *watch,
                     void *context) {
    struct stepper *stepper = &explorer->stepper;
    inputs *moves = &trial->moves;
    if (!moves->count) inputs_add(moves, stepper->options.masks[0], 1);
    explorer_restore(explorer, &trial->base);
    uint32_t stuck = stepper_ticks_in(stepper, stuck_seconds), in_run = 0;
    size_t run = 0;
    for (trial->tick = trial->takeoff = 0; trial->tick < explorer->longest_flight;) {
        bool run_is_over = in_run >= moves->items[run].ticks;
        if (run_is_over && run + 1 < moves->count) {
            run++;
            in_run = 0;
        } else if (run_is_over && (stepper->now.grounded || stepper->now.still > stuck)) {
            break;
        }
        in_run++;
        if (explorer_step(explorer, moves->items[run].held) != STEP_MAPPED) break;
        trial->tick++;
        if (stepper->now.grounded) trial->takeoff = trial->tick;
        watch(explorer, context);
    }
    moves->items[run].ticks = in_run;
    moves->count = run + 1;
}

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
