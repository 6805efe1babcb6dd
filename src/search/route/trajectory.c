#include "search/route/trajectory.h"

#include "search/core/rollout.h"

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
