/* Watches the state's bytes in play and at rest, to tell the flags from everything that moves, and
 * then sorts what has been mapped into layers. */
#include "search/core/rollout.h"
#include "search/strategy/strategy.h"

enum { RUNS = 96, RUN_SECONDS = 2, IDLE_SECONDS = 20 };

typedef struct learner {
    uint32_t runs;
    size_t remapped, to_remap;
    size_t next_elite; /* to look for timers in */
} learner;

static const checkpoint *any_mark(struct explorer *explorer) {
    return &explorer->archive.elites
                .items[rng_below(&explorer->stepper.random,
                                 (uint32_t)explorer->archive.elites.count)]
                .at;
}

static uint32_t tile_here(const struct explorer *explorer) {
    return explorer->archive.cells.items[explorer->archive.here].tile;
}

static void watch_play(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, any_mark(explorer));
    flags_begin_run(&explorer->flags, stepper);
    uint64_t style = rng_next(&stepper->random);
    input_run run = {0};
    for (uint32_t left = stepper_ticks_in(stepper, RUN_SECONDS); left; left--, run.ticks--) {
        if (!run.ticks) run = style_next(stepper, style);
        if (explorer_step(explorer, run.held) != STEP_MAPPED) return;
        flags_watch(&explorer->flags, stepper, tile_here(explorer), false);
    }
}

static void watch_rest(struct explorer *explorer, const checkpoint *from) {
    explorer_restore(explorer, from);
    if (!rollout_idle(explorer, stepper_ticks_in(&explorer->stepper, 1))) return;
    flags_begin_run(&explorer->flags, &explorer->stepper);
    for (uint32_t left = stepper_ticks_in(&explorer->stepper, IDLE_SECONDS); left; left--) {
        if (!rollout_idle(explorer, 1)) return;
        flags_watch(&explorer->flags, &explorer->stepper, tile_here(explorer), true);
    }
}

static void look_for_timers(struct explorer *explorer, learner *work) {
    const elite *from = &explorer->archive.elites.items[work->next_elite++];
    if (!from->at.pose.grounded || explorer_seed_class(explorer, from) == SEED_NOT) return;
    explorer_restore(explorer, &from->at);
    if (!timers_look(&explorer->flags.timers, &explorer->stepper)) return;
    work->remapped = 0;
    work->to_remap = explorer->archive.elites.count;
}

static turn take_turn(struct explorer *explorer, void *memory) {
    learner *work = memory;
    if (work->runs < RUNS) {
        work->runs++;
        watch_play(explorer);
    } else if (!explorer->flags.in_use) {
        watch_rest(explorer, &explorer->stepper.start);
        watch_rest(explorer, any_mark(explorer));
        flags_finish_learning(&explorer->flags);
        work->to_remap = explorer->archive.elites.count;
    } else if (work->remapped < work->to_remap) {
        explorer_restore(explorer, &explorer->archive.elites.items[work->remapped++].at);
        explorer_remap(explorer);
    } else if (work->next_elite < explorer->archive.elites.count) {
        look_for_timers(explorer, work);
    } else {
        return TURN_IDLE;
    }
    return TURN_WORKED;
}

static void describe(const struct explorer *explorer, const void *memory, const char *unit,
                     string_list *lines) {
    (void)memory, (void)unit;
    size_t count = explorer->flags.numbers.count + explorer->flags.timers.count;
    const char *opening = "hidden state: states were told apart by view.mode";
    if (!count) {
        LIST_PUSH(lines, string_format("%s alone", opening));
        return;
    }
    LIST_PUSH(lines, string_format("%s and by %zu flag%s or timer%s found in their bytes", opening,
                                   count, count == 1 ? "" : "s", count == 1 ? "" : "s"));
}

static void renew(struct explorer *explorer, void *memory) {
    ((learner *)memory)->runs = 0;
    ((learner *)memory)->remapped = 0;
    flags_relearn(&explorer->flags);
}

const strategy flags_strategy = {sizeof(learner), take_turn, NULL, describe, NULL, renew};
