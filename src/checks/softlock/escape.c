#include "checks/softlock/escape.h"

#include "base/number.h"
#include "checks/softlock/stance.h"
#include "search/ladder.h"
#include "search/rollout.h"

enum {
    QUICK_RUNS = 16,
    FIRST_CLIMB = 30000, /* ticks of searching before the long wait */
    LONG_WAIT = 20,      /* times wait_seconds */
    LONG_STRUGGLE = 5
};

/* A state that has not left its place may be stuck there in a way that no stance shows. */
static const double least_journey = 1.5; /* player sizes */

static void begin_run(escaper *self, walker *walk, const mark *from) {
    self->walk = walk;
    self->origin = from->pose;
    self->last_stance = self->path.count = 0;
}

static void begin_attempt(escaper *self) {
    table_free(&self->spots);
    table_free(&self->situations);
}

bool escape_is_haven(const escaper *self, uint64_t situation) {
    return table_find(&self->haven_numbers, situation) != NULL;
}

static bool has_reached_haven(const escaper *self, uint64_t situation) {
    const uint32_t *number = self->strict ? NULL : table_find(&self->haven_numbers, situation);
    const pose *now = &self->walk->now, *origin = &self->origin;
    if (!number || now->resource < self->havens.items[*number].resource) return false;
    if (self->distrusted && table_find(self->distrusted, stance_spot(self->land, now)))
        return false;
    return self->havens.items[*number].hard_won || now->room != origin->room ||
           walker_apart(&self->land->walk, now->x - origin->x, now->height - origin->height) >=
               least_journey;
}

/* Notes the state that the walker has just reached, and says whether it is out. */
static bool is_out(void *context, const fh_view *view) {
    escaper *self = context;
    walker *walk = self->walk;
    if (view->status != FH_PLAYING) return true;
    uint64_t stance = stance_of(self->land, walk);
    if (stance == self->last_stance) return false;
    self->last_stance = stance;
    table_add(&self->spots, stance_spot(self->land, &walk->now));
    if (!stance_is_steady(walk)) return false;
    uint64_t situation = hash_add(stance, stance_facts(self->land, walk));
    table_add(&self->situations, situation);
    if (walk == &self->land->walk) LIST_PUSH(&self->path, (passage){situation, walk->now.resource});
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
    walker_step(self->walk, held);
    return is_out(self, self->walk->view);
}

void escape_learn(escaper *self, const mark *from, const inputs *moves, bool hard_won) {
    walker *walk = &self->land->walk;
    walker_return(walk, from);
    begin_run(self, walk, from);
    for (size_t i = 0; i < moves->count; i++)
        for (uint32_t left = moves->items[i].ticks; left; left--)
            steps_out(self, moves->items[i].held);
    keep_path(self, hard_won);
}

/* A `style` of 0 holds nothing. A long run keeps changing its style. */
static bool plays_out(escaper *self, const mark *from, uint64_t style, uint64_t ticks,
                      bool hard_won) {
    walker *walk = &self->land->walk;
    walker_return(walk, from);
    begin_run(self, walk, from);
    input_run run = {style ? 0 : walk->options.masks[0], style ? 0 : UINT32_MAX};
    for (uint64_t tick = 0; tick < ticks; tick++, run.ticks--) {
        if (!run.ticks)
            run = style_next(walk, ticks >= walk->longest_wait ? rng_next(&walk->random) : style);
        if (!steps_out(self, run.held)) continue;
        keep_path(self, hard_won);
        return true;
    }
    return false;
}

bool escape_quickly(escaper *self, const mark *from) {
    walker *walk = &self->land->walk;
    begin_attempt(self);
    for (unsigned run = 0; run < QUICK_RUNS; run++)
        if (plays_out(self, from, rng_next(&walk->random) | 1u << 31,
                      walker_ticks_in(walk, 1 + run * 0.25), false))
            return true;
    /* One long run, for a lift that is on its way. */
    return plays_out(self, from, rng_next(&walk->random) | 1u << 31, walk->longest_wait, false);
}

static bool waits_it_out(escaper *self, const mark *from) {
    uint64_t wait = self->land->walk.longest_wait;
    return plays_out(self, from, 0, LONG_WAIT * wait, true) ||
           plays_out(self, from, 1, LONG_STRUGGLE * wait, true);
}

static void learn_route(escaper *self, const mark *from, const inputs *whole) {
    inputs rest = {0};
    inputs_add_slice(&rest, whole, snapshot_depth(from->state), UINT64_MAX);
    escape_learn(self, from, &rest, true);
    LIST_FREE(&rest);
}

verdict escape_by_search(escaper *self, const mark *from, uint64_t ticks, bool patient,
                         string_list *approximated) {
    walker *outer = &self->land->walk;
    walk_options options = self->options->walk;
    options.quest = (quest){is_out, self};
    options.budget = ticks;
    options.seed = rng_next(&outer->random);
    survey inner;
    walker_return(outer, from);
    begin_attempt(self);
    begin_run(self, &inner.walk, from);
    survey_open(&inner, outer->host, &options);
    inner.walk.reports_ground |= outer->reports_ground;
    ladder *rungs = ladder_open(&inner, self->options->memory_bytes);
    verdict reached = ladder_climb(rungs, FIRST_CLIMB);
    bool open = reached != VERDICT_FOUND && reached != VERDICT_EXHAUSTED;
    bool waited_out = open && patient && waits_it_out(self, from);
    begin_run(self, &inner.walk, from);
    if (open && !waited_out) reached = ladder_climb(rungs, UINT64_MAX);
    if (reached == VERDICT_FOUND) learn_route(self, from, &inner.walk.route);
    if (approximated) ladder_describe(rungs, self->options->unit, approximated);
    if (approximated && reached != VERDICT_EXHAUSTED)
        LIST_PUSH(approximated,
                  string_format("timers: nothing ended the run in %s s of standing still",
                                number_exact(LONG_WAIT * options.wait_seconds).digits));
    ladder_close(rungs);
    survey_close(&inner);
    self->walk = outer;
    return waited_out ? VERDICT_FOUND : reached;
}

void escaper_free(escaper *self) {
    begin_attempt(self);
    table_free(&self->haven_numbers);
    LIST_FREE(&self->havens);
    LIST_FREE(&self->path);
}
