/* Watches the state's bytes in play and at rest, to tell the facts from everything that moves, and
 * then sorts what has been mapped into layers. */
#include "search/rollout.h"
#include "search/rung.h"

enum { RUNS = 96, RUN_SECONDS = 2, IDLE_SECONDS = 20 };

typedef struct learner {
    uint32_t runs;
    size_t remapped, to_remap;
} learner;

static const mark *any_mark(survey *land) {
    return &land->map.cells.items[rng_below(&land->walk.random, (uint32_t)land->map.cells.count)]
                .at;
}

static void watch_play(survey *land) {
    walker *walk = &land->walk;
    survey_return(land, any_mark(land));
    facts_begin_run(&land->facts, walk);
    uint64_t style = rng_next(&walk->random);
    input_run run = {0};
    for (uint32_t left = walker_ticks_in(walk, RUN_SECONDS); left; left--, run.ticks--) {
        if (!run.ticks) run = style_next(walk, style);
        if (survey_step(land, run.held) != STEP_MAPPED) return;
        facts_watch(&land->facts, walk, false);
    }
}

static void watch_rest(survey *land, const mark *from) {
    survey_return(land, from);
    if (!rollout_idle(land, walker_ticks_in(&land->walk, 1))) return;
    facts_begin_run(&land->facts, &land->walk);
    for (uint32_t left = walker_ticks_in(&land->walk, IDLE_SECONDS); left; left--) {
        if (!rollout_idle(land, 1)) return;
        facts_watch(&land->facts, &land->walk, true);
    }
}

static turn take_turn(survey *land, void *memory) {
    learner *work = memory;
    if (work->runs < RUNS) {
        work->runs++;
        watch_play(land);
    } else if (!land->facts.in_use) {
        watch_rest(land, &land->walk.start);
        watch_rest(land, any_mark(land));
        facts_finish_learning(&land->facts);
        work->to_remap = land->map.cells.count;
    } else if (work->remapped < work->to_remap) {
        survey_return(land, &land->map.cells.items[work->remapped++].at);
        survey_remap(land);
    } else {
        return TURN_IDLE;
    }
    return TURN_WORKED;
}

static void describe(const survey *land, const void *memory, const char *unit, string_list *lines) {
    (void)memory, (void)unit;
    LIST_PUSH(lines, string_format("hidden state: states were told apart by view.mode and by %zu "
                                   "seldom-changing values in their bytes, one at a time",
                                   land->facts.numbers.count));
}

const rung facts_rung = {sizeof(learner), take_turn, NULL, describe, NULL};
