#include "search/flight.h"

#include "search/rollout.h"

void flight_improvise(walker *walk, inputs *moves) {
    uint64_t style = rng_next(&walk->random);
    for (uint32_t ticks = 0; ticks < walker_ticks_in(walk, 0.8);) {
        input_run run = style_next(walk, style);
        inputs_add(moves, run.held, run.ticks);
        ticks += run.ticks;
    }
}

void flight_play(survey *land, const mark *base, inputs *moves, flight_watcher *watch,
                 void *context) {
    walker *walk = &land->walk;
    if (!moves->count) inputs_add(moves, walk->options.masks[0], 1);
    survey_return(land, base);
    uint32_t stuck = walker_ticks_in(walk, 0.25);
    size_t run = 0;
    uint32_t in_run = 0;
    for (uint32_t ticks = 0; ticks < land->longest_flight; ticks++) {
        bool run_is_over = in_run >= moves->items[run].ticks;
        if (run_is_over && run + 1 < moves->count) {
            run++;
            in_run = 0;
        } else if (run_is_over && (walk->now.grounded || walk->now.still > stuck)) {
            break;
        }
        in_run++;
        if (survey_step(land, moves->items[run].held) != STEP_MAPPED) break;
        watch(land, context);
    }
    moves->items[run].ticks = in_run;
    moves->count = run + 1;
}
