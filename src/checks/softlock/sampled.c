/* Traps in a level with too many states to list. */
#include "base/heap.h"
#include "checks/softlock/escape.h"
#include "checks/softlock/trap.h"
#include "search/core/rollout.h"
#include "search/route/shorten.h"

enum {
    SPARE_DIVISOR = 4, /* the search from a candidate leaves this part of the remaining ticks */

    /* A probe guesses whether a state is trapped, by rounds of random play and a short search. */
    PROBE_ROUNDS = 4,
    PROBE_DIVISOR = 16, /* of the allowance */

    FREE_SEARCHES = 2, /* allowances that searches may take, and not be charged to the samples */

    SHRINK_ATTEMPTS = 3,
    SHRINK_TRIES = 1000,
    SHRINK_TICKS = 200000, /* and an allowance, for each attempt */

    RESPAWN_ALLOWANCES = 2, /* for respawns that are like an earlier one */

    LATE_FROM_START = 2, /* late states that are always tried: one idle run, one of random play */
    MOST_LATE_STATES = 32,
    BRIEF_DIVISOR = 16,  /* of wait_seconds */
    LATE_DIVISOR = 2,    /* of the allowance */
    LATE_SAVE_TICKS = 16 /* how near to its end a run that dies leaves a late state */
};

typedef struct finder {
    coverage_run *run;
    struct stepper *stepper;
    uint64_t allowance;
    trap_report *out;
    escaper escape;
    uint64_t search_ticks, longest_search; /* spent on settling candidates */
    LIST(table) known;                     /* the tiles of each trap so far */

    /* What a simpler route into the newest trap must end in. */
    table keys;           /* one of these full keys */
    uint64_t view_key;    /* or, if not 0, this view key */
    double most_resource; /* after shrinking */
    last_death death;     /* and for a respawn, what it must follow */
} finder;

/* Whether the player is on the ground, and can stay alive by doing nothing. */
static bool stands_safely(struct stepper *stepper, uint32_t ticks) {
    checkpoint here = stepper_save(stepper);
    uint32_t deaths = stepper->life->deaths;
    bool safe = stepper->now.grounded;
    while (safe && ticks--)
        safe = stepper_step(stepper, stepper->options.masks[0]) && stepper->life->deaths == deaths;
    stepper_restore(stepper, &here);
    stepper_release(stepper, &here);
    return safe;
}

/* Plays a simpler route, and says whether it rests in a state that the question is about. A probe
 * that must win is easily fooled, so a respawn has to follow a death like the first one. */
static bool rests_in_question(finder *self, const inputs *route, bool thorough) {
    struct stepper *stepper = self->stepper;
    if (self->escape.asked == CAN_WIN) {
        last_death death;
        return death_trace(stepper, route, &death) && death.tick &&
               death_region(stepper, &death.before) == death_region(stepper, &self->death.before) &&
               death_sit_out(stepper) && trap_settle_or_stay(stepper);
    }
    return trap_rest_after(stepper, route) &&
           (self->escape.asked == CAN_END ||
            stands_safely(stepper,
                          thorough ? stepper->longest_wait : stepper_ticks_in(stepper, 1)));
}

/* A state that cannot get out, and can get to where a known trap is, has the same cause. */
static bool leads_to_known_trap(const finder *self) {
    const table *tiles = &self->escape.tiles;
    for (size_t i = 0; self->known.count && i < tiles->capacity; i++) {
        uint64_t key = (uint64_t)tiles->slots[i].key_high << 32 | tiles->slots[i].key_low;
        for (size_t k = 0; key && k < self->known.count; k++)
            if (table_find(&self->known.items[k], key)) return true;
    }
    return false;
}

/* Whether a search from the stepper's state finds no way out, and not for want of budget. A short
 * one does not get as far as waiting, so rounds of random play come first. */
static bool seems_trapped(finder *self, bool thorough) {
    checkpoint at = stepper_save(self->stepper);
    bool trapped = true;
    for (unsigned i = 0; !thorough && trapped && i < PROBE_ROUNDS; i++)
        trapped = !escape_quickly(&self->escape, &at);
    uint64_t ticks = thorough ? self->allowance : self->allowance / PROBE_DIVISOR;
    trapped = trapped &&
              escape_by_search(&self->escape, &at, ticks, thorough, NULL) != VERDICT_FOUND &&
              stepper_ticks_left(self->stepper);
    stepper_restore(self->stepper, &at);
    stepper_release(self->stepper, &at);
    return trapped;
}

static bool seems_trapped_after(finder *self, const inputs *route, uint64_t ticks) {
    stepper_restore(self->stepper, &self->stepper->start);
    return stepper_play_slice(self->stepper, route, 0, ticks) && seems_trapped(self, false);
}

static bool looks_like_the_trap(void *context, const fh_view *view) {
    finder *self = context;
    if (view->status != FH_PLAYING || self->stepper->now.dead) return false;
    if (self->escape.asked == CAN_WIN && !self->stepper->life->deaths) return false;
    uint64_t key = view_key(&self->run->explorer, self->stepper);
    if (self->view_key) return key == self->view_key;
    if (!player_is_steady(self->stepper)) return false;
    key = hash_add(key, hidden_key(&self->run->explorer, self->stepper));
    return table_find(&self->keys, key) && !table_find(&self->escape.safe_numbers, key);
}

/* A shorter route ends in a state that only looks the same, so it is kept only after a probe. */
static bool shortens(finder *self, uint64_t wanted_view_key, inputs *route) {
    inputs trial = {0};
    inputs_copy(&trial, route);
    self->view_key = wanted_view_key;
    uint64_t whole = trap_limit_ticks(self->stepper, self->allowance);
    shorten(self->stepper, (goal_predicate){looks_like_the_trap, self}, SHORTEN_ALL, &trial);
    trap_lift_limit(self->stepper, whole);
    bool changed = trial.count != route->count || inputs_ticks(&trial) != inputs_ticks(route);
    bool kept = changed &&
                (self->escape.asked == CAN_END || rests_in_question(self, &trial, false)) &&
                seems_trapped_after(self, &trial, UINT64_MAX);
    if (kept) inputs_copy(route, &trial);
    LIST_FREE(&trial);
    return kept;
}

/* No key shows what a clock or a counter did, so each trial of the shrinker gets a probe. */
static bool ends_in_the_trap(void *context, inputs *trial) {
    finder *self = context;
    struct stepper *stepper = self->stepper;
    return rests_in_question(self, trial, false) && stepper->now.resource <= self->most_resource &&
           table_find(&LIST_LAST(&self->known),
                      state_key(stepper, &stepper->now, TILE_RESOLUTION)) &&
           seems_trapped(self, false);
}

/* Replaces the route of a trap at `at` by a simpler one, if a thorough search bears that out:
 * shrinking homes in on whatever fools a probe. */
static void simplify_route(finder *self, const checkpoint *at, trap *found) {
    struct stepper *stepper = self->stepper;
    stepper_restore(stepper, at);
    stepper->view = target_observe(stepper->target);
    uint64_t key = view_key(&self->run->explorer, stepper);
    if (self->escape.asked == CAN_WIN) death_trace(stepper, &found->route, &self->death);
    inputs route = {0};
    for (unsigned attempt = 0; attempt < SHRINK_ATTEMPTS; attempt++) {
        /* A first attempt most likely failed by ending in a state that only looks the same, or that
         * has just enough resource to get out. Later ones allow neither. */
        inputs_copy(&route, &found->route);
        if (!attempt && !shortens(self, 0, &route)) shortens(self, key, &route);
        self->most_resource = attempt ? at->pose.resource : INFINITY;
        uint64_t whole = trap_limit_ticks(stepper, SHRINK_TICKS + self->allowance);
        shrink_by_edits(&route, self->run->level->inputs, ends_in_the_trap, self, SHRINK_TRIES);
        trap_lift_limit(stepper, whole);
        if (!rests_in_question(self, &route, true) || !seems_trapped(self, true)) continue;
        trap_locate(stepper, found);
        break;
    }
    LIST_FREE(&route);
}

/* A search merges states that look alike, and so may lose the one that wins. If it has stood where
 * the known route does and found no way on, it is put to the test: from the route's own state
 * there, it must get beyond the newest trap's tiles. Returns the verdict of that. */
static verdict run_control(finder *self) {
    struct stepper *stepper = self->stepper;
    escaper *escape = &self->escape;
    const route_point *point = known_route_first_in(&escape->route, stepper, &escape->steady_tiles);
    if (!point) return VERDICT_FOUND;
    stepper_restore(stepper, &stepper->start);
    if (!stepper_play_slice(stepper, escape->route.moves, 0, point->tick)) return VERDICT_BUDGET;
    checkpoint from = stepper_save(stepper);
    bool strict = escape->strict;
    escape->strict = true;
    escape->fence = &LIST_LAST(&self->known);
    verdict reached = escape_by_search(escape, &from, stepper_ticks_left(stepper) / 2, false, NULL);
    escape->fence = NULL;
    escape->strict = strict;
    stepper_release(stepper, &from);
    return reached;
}

/* Whether the newest trap's search met a state like one that has got out. */
static bool met_known_safe_state(const finder *self) {
    for (size_t i = 0; i < self->escape.safe.count; i++)
        if (table_find(&self->keys, self->escape.safe.items[i].key)) return true;
    return false;
}

/* Searches from a candidate, and reports it unless there is a way out. True if there is. */
static bool settle_candidate(finder *self, const checkpoint *at) {
    struct stepper *stepper = self->stepper;
    trap found = {.facts.asked = self->escape.asked};
    uint64_t left = stepper_ticks_left(stepper);
    verdict reached = found.facts.verdict =
        escape_by_search(&self->escape, at, left - left / SPARE_DIVISOR, true, &found.approximated);
    uint64_t spent = left - stepper_ticks_left(stepper);
    self->search_ticks += spent;
    if (spent > self->longest_search) self->longest_search = spent;
    if (reached == VERDICT_FOUND || leads_to_known_trap(self)) {
        string_list_free(&found.approximated);
        return reached == VERDICT_FOUND;
    }
    LIST_PUSH(&self->known, self->escape.tiles);
    table_free(&self->keys);
    self->keys = self->escape.keys;
    self->escape.tiles = self->escape.keys = (table){0};
    verdict control = reached == VERDICT_STALLED ? run_control(self) : VERDICT_FOUND;
    found.facts.doubted = control == VERDICT_STALLED;
    if (found.facts.doubted && met_known_safe_state(self)) {
        string_list_free(&found.approximated);
        return true;
    }
    if (control == VERDICT_BUDGET || control == VERDICT_MEMORY)
        reached = found.facts.verdict = control;
    stepper_restore(stepper, at);
    trap_locate(stepper, &found);
    if (!found.facts.doubted && (reached == VERDICT_STALLED || reached == VERDICT_EXHAUSTED)) {
        /* Whatever got out of these tiles did so in another state, or this would be no trap. */
        self->escape.distrusted = &LIST_LAST(&self->known);
        uint64_t whole = trap_limit_ticks(stepper, UINT64_MAX);
        simplify_route(self, at, &found);
        trap_lift_limit(stepper, whole);

        /* Every state after a trapped one is trapped, so bisection finds the first. */
        uint32_t free_at = 0, trapped_at = (uint32_t)inputs_ticks(&found.route);
        while (trapped_at - free_at > 1) {
            uint32_t middle = free_at + (trapped_at - free_at) / 2;
            *(seems_trapped_after(self, &found.route, middle) ? &trapped_at : &free_at) = middle;
        }
        found.facts.no_return_tick = trapped_at;
        found.facts.precision =
            stepper_ticks_left(stepper) ? PRECISION_MAY_BE_LATER : PRECISION_ROUGH;
        self->escape.distrusted = NULL;
    }
    LIST_PUSH(&self->out->traps, found);
    return false;
}

/* True if there is a way out. */
static bool examine(finder *self, const checkpoint *from) {
    struct stepper *stepper = self->stepper;
    if (escape_quickly(&self->escape, from)) return true;
    if (stepper->halt || leads_to_known_trap(self)) return false;
    stepper_restore(stepper, from);
    if (!(self->escape.asked == CAN_WIN ? trap_settle_or_stay : trap_settle)(stepper))
        return !stepper->halt;
    if (self->escape.asked == CAN_WIN_ALIVE && !stands_safely(stepper, stepper->longest_wait))
        return !stepper->halt;
    if (!trap_is_new(self->run, self->out)) return false;
    checkpoint rested = stepper_save(stepper);
    bool out = settle_candidate(self, &rested);
    stepper_release(stepper, &rested);
    return out;
}

/* One hard way out must not use up the allowance, and a level that is full of them must end. */
static uint64_t uncharged_ticks(const finder *self) {
    uint64_t most = FREE_SEARCHES * self->allowance + self->longest_search;
    return self->search_ticks < most ? self->search_ticks : most;
}

/* Among equal ranks the deepest go first, so that known-safe states spread back from the goal. */
static void examine_samples(finder *self, const sample_set *samples) {
    heap queue = {0};
    for (uint32_t i = 0; i < samples->all.count; i++) {
        const sample *one = &samples->all.items[i];
        if (trap_is_left_to_rules(self->run, &one->at.pose)) continue;
        if (self->escape.asked == CAN_WIN_ALIVE && !one->at.pose.grounded) continue;
        heap_push(&queue, (uint64_t)one->rank << 32 | (UINT32_MAX - checkpoint_depth(&one->at)), i);
    }
    self->out->counts.samples += queue.count;
    uint64_t budget = stepper_ticks_left(self->stepper);
    while (queue.count && self->out->traps.count < MOST_TRAPS) {
        uint64_t spent = budget - stepper_ticks_left(self->stepper);
        if (spent > self->allowance + uncharged_ticks(self) || spent >= budget / 2) break;
        self->out->counts.cleared += examine(self, &samples->all.items[heap_pop(&queue).value].at);
    }
    LIST_FREE(&queue);
}

/* What a death has cost may show in no key, so each respawn must get all the way to a win. */
static void examine_respawns(finder *self, const death_set *deaths) {
    struct stepper *stepper = self->stepper;
    uint64_t budget = stepper_ticks_left(stepper);
    table tried = {0};
    self->escape.strict = true;
    self->escape.asked = CAN_WIN;
    for (size_t i = 0; i < deaths->respawns.count && self->out->traps.count < MOST_TRAPS; i++) {
        const checkpoint *from = &deaths->respawns.items[i];
        uint64_t spent = budget - stepper_ticks_left(stepper);
        if (spent >= budget / 2 ||
            (i >= deaths->distinct && spent > RESPAWN_ALLOWANCES * self->allowance))
            break;
        if (trap_is_left_to_rules(self->run, &from->pose) || !stepper_restore(stepper, from) ||
            !table_add(&tried, target_identity(stepper->target)))
            continue;
        self->out->counts.respawns_cleared += examine(self, from);
    }
    self->escape.asked = CAN_END;
    table_free(&tried);
}

/* A clock or a counter that nothing reports can close a way for good, while every key stays as it
 * was. So some late states must get all the way out, with no help from known-safe ones. */
static void examine_late_states(finder *self, const sample_set *samples) {
    struct stepper *stepper = self->stepper;
    uint64_t budget = stepper_ticks_left(stepper);
    self->escape.strict = true;
    for (unsigned i = 0; i < MOST_LATE_STATES && !self->out->traps.count; i++) {
        const checkpoint *from = &stepper->start;
        if (i >= LATE_FROM_START) {
            uint64_t spent = budget - stepper_ticks_left(stepper);
            if (spent > self->allowance / LATE_DIVISOR || spent >= budget / 2) break;
            uint32_t count = (uint32_t)samples->all.count;
            if (count) from = &samples->all.items[rng_below(&stepper->random, count)].at;
        }
        /* Idle, or play at random, for wait_seconds, and keep a state from near the end. */
        checkpoint late = checkpoint_share(from);
        stepper_restore(stepper, from);
        uint32_t ticks = stepper->longest_wait;
        /* A lift is gone within seconds, and the question about deaths has had the long waits. */
        if (self->escape.asked == CAN_WIN_ALIVE && i >= LATE_FROM_START) ticks /= BRIEF_DIVISOR;
        input_run run = {stepper->options.masks[0], i % 2 == 0 ? ticks : 0};
        for (uint32_t tick = 1; tick <= ticks; tick++, run.ticks--) {
            if (!run.ticks) run = style_next(stepper, rng_next(&stepper->random));
            if (!stepper_step(stepper, run.held)) break;
            if (tick % LATE_SAVE_TICKS && tick < ticks) continue;
            if (self->escape.asked == CAN_WIN_ALIVE && !stepper->now.grounded) continue;
            stepper_release(stepper, &late);
            late = stepper_save(stepper);
        }
        self->out->counts.late_cleared += examine(self, &late);
        stepper_release(stepper, &late);
    }
}

void traps_find_sampled(coverage_run *run, question asked, sample_set *samples,
                        const death_set *deaths, trap_report *out) {
    const level_context *level = run->level;
    finder self = {.run = run,
                   .stepper = &run->explorer.stepper,
                   .allowance = run->allowance,
                   .out = out,
                   .escape = {.explorer = &run->explorer, .options = &run->search, .asked = asked}};
    if (asked == CAN_END) samples_add_airborne(samples, &run->explorer);
    if (level->finished) {
        known_route_learn(&self.escape.route, self.stepper, &level->route);
        escape_learn(&self.escape, &self.stepper->start, &level->route, false);
    }
    examine_samples(&self, samples);
    if (asked == CAN_END) examine_respawns(&self, deaths);
    examine_late_states(&self, samples);
    out->counts.cut_short |= self.stepper->halt == HALT_BUDGET;
    for (size_t i = 0; i < self.known.count; i++) table_free(&self.known.items[i]);
    LIST_FREE(&self.known);
    table_free(&self.keys);
    escaper_free(&self.escape);
}
