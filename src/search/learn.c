/* Watches the state's bytes in play and at rest, to tell the facts from everything that moves, and
 * then sorts what has been mapped into layers. */
#include "search/rollout.h"
#include "search/rung.h"

enum { RUNS = 96, RUN_SECONDS = 2, IDLE_SECONDS = 20 };

typedef struct learner {
    uint32_t runs;
    size_t remapped, to_remap;
    size_t next_cell; /* to look for timers in */
} learner;

static const mark *any_mark(survey *land) {
    return &land->map.cells.items[rng_below(&land->walk.random, (uint32_t)land->map.cells.count)]
                .at;
}

static uint32_t spot_here(const survey *land) {
    return land->map.places.items[land->map.here].spot;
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
        facts_watch(&land->facts, walk, spot_here(land), false);
    }
}

static void watch_rest(survey *land, const mark *from) {
    survey_return(land, from);
    if (!rollout_idle(land, walker_ticks_in(&land->walk, 1))) return;
    facts_begin_run(&land->facts, &land->walk);
    for (uint32_t left = walker_ticks_in(&land->walk, IDLE_SECONDS); left; left--) {
        if (!rollout_idle(land, 1)) return;
        facts_watch(&land->facts, &land->walk, spot_here(land), true);
    }
}

static void look_for_timers(survey *land, learner *work) {
    const cell *from = &land->map.cells.items[work->next_cell++];
    if (!from->at.pose.grounded || survey_seed_class(land, from) == SEED_NOT) return;
    survey_return(land, &from->at);
    if (!timers_look(&land->facts.timers, &land->walk)) return;
    work->remapped = 0;
    work->to_remap = land->map.cells.count;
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
    } else if (work->next_cell < land->map.cells.count) {
        look_for_timers(land, work);
    } else {
        return TURN_IDLE;
    }
    return TURN_WORKED;
}

static void describe(const survey *land, const void *memory, const char *unit, string_list *lines) {
    (void)memory, (void)unit;
    size_t count = land->facts.numbers.count + land->facts.timers.count;
    const char *opening = "hidden state: states were told apart by view.mode";
    if (!count) {
        LIST_PUSH(lines, string_format("%s alone", opening));
        return;
    }
    LIST_PUSH(lines, string_format("%s and by %zu flag%s or timer%s found in their bytes", opening,
                                   count, count == 1 ? "" : "s", count == 1 ? "" : "s"));
}

static void renew(survey *land, void *memory) {
    ((learner *)memory)->runs = 0;
    ((learner *)memory)->remapped = 0;
    facts_relearn(&land->facts);
}

const rung facts_rung = {sizeof(learner), take_turn, NULL, describe, NULL, renew};
