#include "checks/softlock/escape.h"

#include "base/number.h"
#include "checks/softlock/stance.h"
#include "search/core/rollout.h"
#include "search/core/scheduler.h"

enum {
    QUICK_RUNS = 16,
    FIRST_CLIMB = 30000, /* ticks of searching before the long wait */
    LONG_WAIT = 20,      /* times wait_seconds */
    LONG_STRUGGLE = 5
};

/* A state that has not left its cell may be stuck there in a way that no stance shows. */
static const double least_journey = 1.5; /* player sizes */

static void begin_run(escaper *self, struct stepper *stepper, const checkpoint *from) {
    self->stepper = stepper;
    self->origin = from->pose;
    self->last_stance = self->path.count = 0;
}

static void begin_attempt(escaper *self) {
    table_free(&self->tiles);
    table_free(&self->situations);
}

bool escape_is_haven(const escaper *self, uint64_t situation) {
    return table_find(&self->haven_numbers, situation) != NULL;
}

static bool has_reached_haven(const escaper *self, uint64_t situation) {
    const uint32_t *number = self->strict ? NULL : table_find(&self->haven_numbers, situation);
    const pose *now = &self->stepper->now, *origin = &self->origin;
    if (!number || now->resource < self->havens.items[*number].resource) return false;
    if (self->distrusted && table_find(self->distrusted, stance_tile(self->explorer, now)))
        return false;
    return self->havens.items[*number].hard_won || now->room != origin->room ||
           stepper_apart(&self->explorer->stepper, now->x - origin->x,
                         now->height - origin->height) >= least_journey;
}

/* Notes the state that the stepper has just reached, and says whether it is out. */
static bool is_out(void *context, const fh_view *view) {
    escaper *self = context;
    struct stepper *stepper = self->stepper;
    if (view->status != FH_PLAYING) return true;
    uint64_t stance = stance_of(self->explorer, stepper);
    if (stance == self->last_stance) return false;
    self->last_stance = stance;
    table_add(&self->tiles, stance_tile(self->explorer, &stepper->now));
    if (!stance_is_steady(stepper)) return false;
    uint64_t situation = hash_add(stance, stance_flags(self->explorer, stepper));
    table_add(&self->situations, situation);
    if (stepper == &self->explorer->stepper)
        LIST_PUSH(&self->path, (passage){situation, stepper->now.resource});
    return has_reached_haven(self, situation);
}

static void keep_path(escaper *self, bool hard_won) {
    for (size_t i = 0; i < self->path.count; i++) {
        passage passed = self->path.items[i];
        bool added;
        uint32_t *number = table_put(&self->haven_numbers, passed.situation, &added);
        if (added) {
            *number = (uint32_t)self->havens.count;
            LIST_PUSH(&self->havens, (haven){passed.resource, false});
        }
        haven *known = &self->havens.items[*number];
        if (passed.resource < known->resource) known->resource = passed.resource;
        known->hard_won |= hard_won;
    }
}

static bool steps_out(escaper *self, uint32_t held) {
    stepper_step(self->stepper, held);
    return is_out(self, self->stepper->view);
}

void escape_learn(escaper *self, const checkpoint *from, const inputs *moves, bool hard_won) {
    struct stepper *stepper = &self->explorer->stepper;
    stepper_restore(stepper, from);
    begin_run(self, stepper, from);
    for (size_t i = 0; i < moves->count; i++)
        for (uint32_t left = moves->items[i].ticks; left; left--)
            steps_out(self, moves->items[i].held);
    keep_path(self, hard_won);
}

/* A `style` of 0 holds nothing. A long run keeps changing its style. */
static bool plays_out(escaper *self, const checkpoint *from, uint64_t style, uint64_t ticks,
                      bool hard_won) {
    struct stepper *stepper = &self->explorer->stepper;
    stepper_restore(stepper, from);
    begin_run(self, stepper, from);
    input_run run = {style ? 0 : stepper->options.masks[0], style ? 0 : UINT32_MAX};
    for (uint64_t tick = 0; tick < ticks; tick++, run.ticks--) {
        if (!run.ticks)
            run = style_next(stepper,
                             ticks >= stepper->longest_wait ? rng_next(&stepper->random) : style);
        if (!steps_out(self, run.held)) continue;
        keep_path(self, hard_won);
        return true;
    }
    return false;
}

bool escape_quickly(escaper *self, const checkpoint *from) {
    struct stepper *stepper = &self->explorer->stepper;
    begin_attempt(self);
    for (unsigned run = 0; run < QUICK_RUNS; run++)
        if (plays_out(self, from, rng_next(&stepper->random) | 1u << 31,
                      stepper_ticks_in(stepper, 1 + run * 0.25), false))
            return true;
    /* One long run, for a lift that is on its way. */
    return plays_out(self, from, rng_next(&stepper->random) | 1u << 31, stepper->longest_wait,
                     false);
}

static bool waits_it_out(escaper *self, const checkpoint *from) {
    uint64_t wait = self->explorer->stepper.longest_wait;
    return plays_out(self, from, 0, LONG_WAIT * wait, true) ||
           plays_out(self, from, 1, LONG_STRUGGLE * wait, true);
}

static void learn_route(escaper *self, const checkpoint *from, const inputs *whole) {
    inputs rest = {0};
    inputs_add_slice(&rest, whole, snapshot_depth(from->state), UINT64_MAX);
    escape_learn(self, from, &rest, true);
    LIST_FREE(&rest);
}

verdict escape_by_search(escaper *self, const checkpoint *from, uint64_t ticks, bool patient,
                         string_list *approximated) {
    struct stepper *outer = &self->explorer->stepper;
    stepper_options options = self->options->stepper;
    options.goal = (goal_predicate){is_out, self};
    options.budget = ticks;
    options.seed = rng_next(&outer->random);
    struct explorer inner;
    stepper_restore(outer, from);
    begin_attempt(self);
    begin_run(self, &inner.stepper, from);
    explorer_open(&inner, outer->target, &options);
    inner.stepper.reports_ground |= outer->reports_ground;
    scheduler *strategies = scheduler_open(&inner, self->options->memory_bytes);
    verdict reached = scheduler_run(strategies, FIRST_CLIMB);
    bool open = reached != VERDICT_FOUND && reached != VERDICT_EXHAUSTED;
    bool waited_out = open && patient && waits_it_out(self, from);
    begin_run(self, &inner.stepper, from);
    if (open && !waited_out) reached = scheduler_run(strategies, UINT64_MAX);
    if (reached == VERDICT_FOUND) learn_route(self, from, &inner.stepper.route);
    if (approximated) scheduler_describe(strategies, self->options->unit, approximated);
    if (approximated && reached != VERDICT_EXHAUSTED)
        LIST_PUSH(approximated,
                  string_format("timers: nothing ended the run in %s s of standing still",
                                number_exact(LONG_WAIT * options.wait_seconds).digits));
    scheduler_close(strategies);
    explorer_close(&inner);
    self->stepper = outer;
    return waited_out ? VERDICT_FOUND : reached;
}

void escaper_free(escaper *self) {
    begin_attempt(self);
    table_free(&self->haven_numbers);
    LIST_FREE(&self->havens);
    LIST_FREE(&self->path);
}
