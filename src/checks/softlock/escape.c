#include "checks/softlock/escape.h"

#include "base/number.h"
#include "checks/softlock/samples.h"
#include "run/budget.h"
#include "search/core/rollout.h"
#include "search/strategy/scheduler.h"

enum {
    QUICK_RUNS = 16,
    FIRST_SEARCH_TICKS = 30000, /* before the two long runs of a patient search, which last: */
    IDLE_WAITS = 20,            /* times wait_seconds */
    RANDOM_WAITS = 5,

    /* With a default budget below this, no search of a large trap runs out of things to try. It
     * then ends at a stall, which is so many times the one that fails `reach`. */
    AMPLE_BUDGET = 10 * 1000 * 1000,
    STALL_FACTOR = 3
};

static const double first_run_seconds = 1, run_growth_seconds = 0.25;

/* A player who has hardly moved may be stuck in a way that no key shows, so a known-safe state
 * counts only this many player sizes from where the run began. */
static const double least_distance = 1.5;

static void begin_attempt(escaper *self) {
    table_free(&self->tiles);
    table_free(&self->steady_tiles);
    table_free(&self->keys);
}

static void begin_run(escaper *self, struct stepper *stepper, const checkpoint *from) {
    self->stepper = stepper;
    self->origin = from->pose;
    self->last_view_key = self->path.count = 0;
}

/* Notes the state that the stepper has just reached, and says whether it is out. */
static bool is_out(void *context, const fh_view *view) {
    escaper *self = context;
    struct stepper *stepper = self->stepper, *scale = &self->explorer->stepper;
    const pose *now = &stepper->now, *origin = &self->origin;
    if (view->status != FH_PLAYING) return ending_is_way_out(self->asked, stepper);
    if (now->dead) return false;
    uint64_t key = view_key(self->explorer, stepper);
    if (key == self->last_view_key) return false;
    self->last_view_key = key;
    uint64_t tile_key = state_key(scale, now, TILE_RESOLUTION);
    table_add(&self->tiles, tile_key);
    if (!player_is_steady(stepper)) return false;
    if (self->fence && !table_find(self->fence, tile_key)) return true;
    table_add(&self->steady_tiles, tile_key);
    key = hash_add(key, hidden_key(self->explorer, stepper));
    table_add(&self->keys, key);
    if (stepper == scale) LIST_PUSH(&self->path, (safe_state){key, now->resource, false});

    const uint32_t *number = self->strict ? NULL : table_find(&self->safe_numbers, key);
    if (!number || now->resource < self->safe.items[*number].resource) return false;
    if (self->distrusted && table_find(self->distrusted, tile_key)) return false;
    return self->safe.items[*number].hard_won || now->room != origin->room ||
           stepper_apart(scale, now->x - origin->x, now->height - origin->height) >= least_distance;
}

static void mark_path_safe(escaper *self, bool hard_won) {
    for (size_t i = 0; i < self->path.count; i++) {
        safe_state passed = self->path.items[i];
        bool added;
        uint32_t *number = table_put(&self->safe_numbers, passed.key, &added);
        if (added) {
            *number = (uint32_t)self->safe.count;
            LIST_PUSH(&self->safe, passed);
        }
        safe_state *known = &self->safe.items[*number];
        if (passed.resource < known->resource) known->resource = passed.resource;
        known->hard_won |= hard_won;
    }
}

void escape_learn(escaper *self, const checkpoint *from, const inputs *route, bool hard_won) {
    struct stepper *stepper = &self->explorer->stepper;
    stepper_restore(stepper, from);
    begin_run(self, stepper, from);
    uint32_t tick = 0;
    for (input_cursor at = inputs_begin(route); inputs_next(&at);)
        if (tick++ >= checkpoint_depth(from) && stepper_step(stepper, at.held))
            is_out(self, stepper->view);
    mark_path_safe(self, hard_won);
}

/* An idle run holds nothing. Otherwise a short run has one style, and a long one keeps changing. */
static bool plays_out(escaper *self, const checkpoint *from, bool idle, uint64_t ticks,
                      bool hard_won) {
    struct stepper *stepper = &self->explorer->stepper;
    stepper_restore(stepper, from);
    begin_run(self, stepper, from);
    uint64_t style = rng_next(&stepper->random);
    input_run run = {stepper->options.masks[0], idle ? UINT32_MAX : 0};
    for (uint64_t tick = 0; tick < ticks; tick++, run.ticks--) {
        if (!run.ticks)
            run = style_next(stepper,
                             ticks >= stepper->longest_wait ? rng_next(&stepper->random) : style);
        bool playing = stepper_step(stepper, run.held);
        if (stepper->halt) return false;
        if (is_out(self, stepper->view)) {
            mark_path_safe(self, hard_won);
            return true;
        }
        if (!playing) return false;
    }
    return false;
}

/* Makes the next death the end, if the question does. Returns what was allowed before. */
static uint32_t limit_deaths(const escaper *self, const checkpoint *from) {
    struct stepper *stepper = &self->explorer->stepper;
    uint32_t allowed = target_allow_deaths(stepper->target, 0);
    bool one_life = allowed && self->asked == CAN_WIN_ALIVE && stepper_restore(stepper, from);
    target_allow_deaths(stepper->target, one_life ? stepper->life->deaths : allowed);
    return allowed;
}

static bool try_quickly(escaper *self, const checkpoint *from) {
    struct stepper *stepper = &self->explorer->stepper;
    begin_attempt(self);
    for (unsigned run = 0; run < QUICK_RUNS; run++) {
        double seconds = first_run_seconds + run * run_growth_seconds;
        if (plays_out(self, from, false, stepper_ticks_in(stepper, seconds), false)) return true;
    }
    /* The long run is for a lift that is on its way. */
    return plays_out(self, from, false, stepper->longest_wait, false);
}

bool escape_quickly(escaper *self, const checkpoint *from) {
    uint32_t allowed = limit_deaths(self, from);
    bool out = try_quickly(self, from);
    target_allow_deaths(self->explorer->stepper.target, allowed);
    return out;
}

/* Takes up the known route from where a search has come to its earliest part. */
static bool rejoins_route(escaper *self, struct explorer *inner) {
    struct stepper *outer = &self->explorer->stepper;
    const route_point *point = known_route_first_in(&self->route, outer, &self->steady_tiles);
    if (!point || self->fence) return false;
    const struct archive *archive = &inner->archive;
    address where = archive_address(&inner->stepper, &point->pose);
    uint32_t in = archive_cell_at(archive, &where);
    if (in == ARCHIVE_NONE) return false;
    for (uint32_t number = archive->cells.items[in].first_elite; number != ARCHIVE_NONE;
         number = archive->elites.items[number].next) {
        const checkpoint *at = &archive->elites.items[number].at;
        if (at->pose.grounded && known_route_leads_out(&self->route, outer, at, self->asked))
            return true;
    }
    return false;
}

static verdict search(escaper *self, const checkpoint *from, uint64_t ticks, bool patient,
                      string_list *approximated) {
    struct stepper *outer = &self->explorer->stepper;
    if (!self->fence && known_route_leads_out(&self->route, outer, from, self->asked))
        return VERDICT_FOUND;
    stepper_options options = self->options->stepper;
    options.goal = (goal_predicate){is_out, self};
    options.budget = ticks < stepper_ticks_left(outer) ? ticks : stepper_ticks_left(outer);
    options.seed = rng_next(&outer->random);
    struct explorer inner;
    stepper_restore(outer, from);
    begin_attempt(self);
    begin_run(self, &inner.stepper, from);
    explorer_open(&inner, outer->target, &options);
    inner.stepper.reports_ground |= outer->reports_ground;
    scheduler *strategies = scheduler_open(&inner, self->options->memory_bytes);
    if (patient && budget_default(&target_traits(outer->target)->costs) < AMPLE_BUDGET) {
        scheduler_limit_stall(strategies, NULL, false);
        scheduler_prolong_stall(strategies, STALL_FACTOR);
    }

    verdict reached = scheduler_run(strategies, FIRST_SEARCH_TICKS);
    if (reached != VERDICT_FOUND && reached != VERDICT_EXHAUSTED) {
        uint64_t wait = outer->longest_wait;
        bool out = rejoins_route(self, &inner) ||
                   (patient && (plays_out(self, from, true, IDLE_WAITS * wait, true) ||
                                plays_out(self, from, false, RANDOM_WAITS * wait, true)));
        begin_run(self, &inner.stepper, from);
        reached = out           ? VERDICT_FOUND
                  : outer->halt ? VERDICT_BUDGET
                                : scheduler_run(strategies, UINT64_MAX);
    }
    if (inner.stepper.halt == HALT_FOUND && !self->fence)
        escape_learn(self, from, &inner.stepper.route, true);
    if (approximated) scheduler_describe(strategies, self->options->unit, approximated);
    if (approximated && self->asked == CAN_END && reached != VERDICT_EXHAUSTED && !outer->halt)
        LIST_PUSH(approximated,
                  string_format("timers: nothing ended the run in %s s of standing still",
                                number_exact(IDLE_WAITS * options.wait_seconds).digits));
    self->met_death |= inner.stepper.met_death;
    scheduler_close(strategies);
    explorer_close(&inner);
    self->stepper = outer;
    return reached;
}

verdict escape_by_search(escaper *self, const checkpoint *from, uint64_t ticks, bool patient,
                         string_list *approximated) {
    uint32_t allowed = limit_deaths(self, from);
    verdict reached = search(self, from, ticks, patient, approximated);
    target_allow_deaths(self->explorer->stepper.target, allowed);
    return reached;
}

void escaper_free(escaper *self) {
    begin_attempt(self);
    known_route_free(&self->route);
    table_free(&self->safe_numbers);
    LIST_FREE(&self->safe);
    LIST_FREE(&self->path);
}
