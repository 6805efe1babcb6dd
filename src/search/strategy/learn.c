/* Infers flags and timers (search/core/flags.h): watches short rollouts to tell them from the bytes
 * that always move, and then archives every elite again, by its flag set. After that it looks for
 * timers and follows counters, by turns. On a target that cannot list its words it does nothing,
 * and says so. */
#include "search/core/rollout.h"
#include "search/strategy/pursuit.h"
#include "search/strategy/strategy.h"

/* How much is watched: rollouts, and then standing still once the player has come to rest. */
enum { HURRIED_RUNS = 12, RUNS = 96, RUN_SECONDS = 2, REST_SECONDS = 1, IDLE_SECONDS = 20 };

enum { COUNTER_SHARE = 3 /* ticks, for each that goes on timers */ };

static const double aside_seconds = 0.3;

/* A state that is slow to scan is too large for flags if so many words change. */
enum { LARGE_STATE_WORDS = 2000 };

typedef struct learner {
    uint32_t runs;
    bool hurried; /* it watches only HURRIED_RUNS, and one for each cell of ground */
    size_t remapped, to_remap;
    size_t next_elite; /* to look for timers in */
    uint64_t timer_ticks, counter_ticks;
    pursuit pursuit;
} learner;

static void watch_play(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, explorer_any_elite(explorer));
    flags_begin_run(&explorer->flags, stepper);
    uint64_t style = rng_next(&stepper->random);
    input_run run = {0};
    for (uint32_t left = stepper_ticks_in(stepper, RUN_SECONDS); left; left--, run.ticks--) {
        if (!run.ticks) run = style_next(stepper, style);
        if (explorer_step(explorer, run.held) != STEP_MAPPED) return;
        flags_watch(&explorer->flags, stepper, explorer_tile(explorer), false);
    }
}

static void watch_rest(struct explorer *explorer, const checkpoint *from) {
    explorer_restore(explorer, from);
    if (!rollout_idle(explorer, stepper_ticks_in(&explorer->stepper, REST_SECONDS))) return;
    flags_begin_run(&explorer->flags, &explorer->stepper);
    for (uint32_t left = stepper_ticks_in(&explorer->stepper, IDLE_SECONDS); left; left--) {
        if (!rollout_idle(explorer, 1)) return;
        flags_watch(&explorer->flags, &explorer->stepper, explorer_tile(explorer), true);
    }
}

static void look_for_timers(struct explorer *explorer, learner *work) {
    const elite *from = &explorer->archive.elites.items[work->next_elite++];
    if (!from->at.pose.grounded || explorer_seed_class(explorer, from) == SEED_NOT) return;
    explorer_restore(explorer, &from->at);
    if (!timers_look(&explorer->flags.timers, &explorer->stepper)) {
        /* An elite is the first to arrive, so it has seldom turned aside to set a timer off. */
        struct stepper *stepper = &explorer->stepper;
        explorer_restore(explorer, &from->at);
        if (!stepper_hold(stepper, stepper_any_input(stepper),
                          stepper_ticks_in(stepper, aside_seconds)) ||
            !timers_look(&explorer->flags.timers, stepper))
            return;
    }
    work->remapped = 0;
    work->to_remap = explorer->archive.elites.count;
}

/* Counters have most of the ticks. Of two islands, the first follows them. */
static turn follow_up(struct explorer *explorer, learner *work) {
    uint64_t began = target_ticks(explorer->stepper.target);
    bool timers_left = work->next_elite < explorer->archive.elites.count;
    if (explorer->island != ISLAND_SECOND &&
        !(timers_left && work->timer_ticks * COUNTER_SHARE < work->counter_ticks) &&
        pursuit_take_turn(&work->pursuit, explorer)) {
        work->counter_ticks += target_ticks(explorer->stepper.target) - began;
        return TURN_WORKED;
    }
    if (!timers_left) return TURN_IDLE;
    look_for_timers(explorer, work);
    work->timer_ticks += target_ticks(explorer->stepper.target) - began;
    return TURN_WORKED;
}

static bool has_large_state(struct explorer *explorer) {
    struct target *target = explorer->stepper.target;
    if (!explorer->scans_slowly) return false;
    explorer_restore(explorer, &LIST_LAST(&explorer->archive.elites).at);
    target_changes(target, &explorer->flags.after);
    return explorer->flags.after.count > LARGE_STATE_WORDS;
}

static turn take_turn(struct explorer *explorer, void *memory) {
    learner *work = memory;
    if (!target_traits(explorer->stepper.target)->has_words) return TURN_IDLE;
    if (!work->runs && !explorer->has_large_state)
        explorer->has_large_state = has_large_state(explorer);
    if (explorer->has_large_state) return TURN_IDLE;
    bool watched = work->hurried && (explorer->flags.in_use ||
                                     work->runs >= HURRIED_RUNS + explorer->archive.ground_found);
    if (work->runs < RUNS && !watched) {
        work->runs++;
        watch_play(explorer);
    } else if (!explorer->flags.in_use) {
        watch_rest(explorer, &explorer->stepper.start);
        watch_rest(explorer, explorer_any_elite(explorer));
        flags_finish_learning(&explorer->flags, &explorer->stepper);
        work->to_remap = explorer->archive.elites.count;
    } else if (work->remapped < work->to_remap) {
        if (explorer_restore(explorer, &explorer->archive.elites.items[work->remapped++].at))
            explorer_remap(explorer);
    } else {
        return follow_up(explorer, work);
    }
    return TURN_WORKED;
}

void flags_strategy_hurry(void *work) {
    ((learner *)work)->hurried = true;
}

static char *describe_flags(const struct explorer *explorer) {
    size_t count = explorer->flags.newest + explorer->flags.timers.count;
    const char *opening = "hidden state: states were told apart by view.mode";
    const char *plural = count == 1 ? "" : "s";
    if (!target_traits(explorer->stepper.target)->has_words)
        return string_format("%s alone; this game's memory cannot be watched for flags, so report "
                             "every key and switch there",
                             opening);
    if (!count) return string_format("%s alone", opening);
    return string_format("%s and by %zu flag%s or timer%s found in their bytes", opening, count,
                         plural, plural);
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    (void)unit;
    if (explorer->has_large_state) return NULL;
    char *on_flags = describe_flags(explorer);
    char *on_counters = pursuit_describe(&((const learner *)memory)->pursuit, explorer);
    if (!on_counters) return on_flags;
    char *line = string_format("%s; %s", on_flags, on_counters);
    free(on_flags);
    free(on_counters);
    return line;
}

static size_t bytes(const void *memory) {
    const pursuit *work = &((const learner *)memory)->pursuit;
    return LIST_BYTES(&work->leads) + table_bytes(&work->numbers) + table_bytes(&work->hot_tiles);
}

static void close_work(struct explorer *explorer, void *memory) {
    pursuit_stop(&((learner *)memory)->pursuit, explorer);
}

static void restart(struct explorer *explorer, void *memory) {
    close_work(explorer, memory);
    ((learner *)memory)->runs = 0;
    ((learner *)memory)->remapped = 0;
    ((learner *)memory)->next_elite = 0; /* others have taken the place of those looked at */
    flags_relearn(&explorer->flags);
}

const strategy flags_strategy = {sizeof(learner), take_turn, bytes, describe, close_work, restart};
