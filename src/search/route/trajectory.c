#include "search/route/trajectory.h"

#include "search/core/rollout.h"

void flight_improvise(struct stepper *stepper, inputs *moves) {
    uint64_t style = rng_next(&stepper->random);
    for (uint32_t ticks = 0; ticks < stepper_ticks_in(stepper, 0.8);) {
        input_run run = style_next(stepper, style);
        inputs_add(moves, run.held, run.ticks);
        ticks += run.ticks;
    }
}

void flight_play(struct explorer *explorer, const checkpoint *base, inputs *moves,
                 flight_watcher *watch, void *context) {
    struct stepper *stepper = &explorer->stepper;
    if (!moves->count) inputs_add(moves, stepper->options.masks[0], 1);
    explorer_restore(explorer, base);
    uint32_t stuck = stepper_ticks_in(stepper, 0.25);
    size_t run = 0;
    uint32_t in_run = 0;
    for (uint32_t ticks = 0; ticks < explorer->longest_flight; ticks++) {
        bool run_is_over = in_run >= moves->items[run].ticks;
        if (run_is_over && run + 1 < moves->count) {
            run++;
            in_run = 0;
        } else if (run_is_over && (stepper->now.grounded || stepper->now.still > stuck)) {
            break;
        }
        in_run++;
        if (explorer_step(explorer, moves->items[run].held) != STEP_MAPPED) break;
        watch(explorer, context);
    }
    moves->items[run].ticks = in_run;
    moves->count = run + 1;
}
