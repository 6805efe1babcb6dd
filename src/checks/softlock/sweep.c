#include "checks/softlock/sweep.h"

#include <math.h>

#include "base/heap.h"
#include "checks/check.h"
#include "checks/softlock/escape.h"
#include "checks/softlock/stance.h"
#include "search/core/rollout.h"
#include "search/route/shorten.h"
#include "search/route/shrink.h"

enum {
    PROBE_DIVISOR = 16,
    PROBE_PLAYS = 4,
    MOST_AUDITS = 32,
    SHRINK_TRIES = 1000,
    SHRINK_ATTEMPTS = 3,
    LEAST_SHRINKING = 200000 /* ticks */
};

typedef struct sweeper {
    struct explorer *explorer;
    const trap_options *options;
    trap_report *out;
    escaper way;
    LIST(table) known;    /* the tiles of each trap so far */
    table inside;         /* the situations of the trap being shown */
    uint64_t sought;      /* or the one of them that a route must reach */
    uint64_t shrunk_by;   /* target_ticks at which shrinking must stop */
    double most_resource; /* that a shrunk route may end with */
    uint64_t reserve;     /* ticks left for settling candidates */
} sweeper;

static bool share_a_key(const table *few, const table *many) {
    for (size_t i = 0; i < few->capacity; i++) {
        const table_slot *slot = &few->slots[i];
        uint64_t key = (uint64_t)slot->key_high << 32 | slot->key_low;
        if (key && table_find(many, key)) return true;
    }
    return false;
}

/* A state that cannot get out, and can get to where a known trap is, has the same cause. */
static bool leads_to_known_trap(const sweeper *self) {
    for (size_t i = 0; i < self->known.count; i++)
        if (share_a_key(&self->way.tiles, &self->known.items[i])) return true;
    return false;
}

/* The state after the first `ticks` of `route`. Empty if the run ends before that. */
static checkpoint state_after(struct stepper *stepper, const inputs *route, uint64_t ticks) {
    inputs first = {0};
    inputs_add_slice(&first, route, 0, ticks);
    stepper_restore(stepper, &stepper->start);
    bool playing = stepper_play(stepper, &first);
    LIST_FREE(&first);
    return playing ? stepper_save(stepper) : (checkpoint){0};
}

/* A short search does not get as far as waiting, so random play is given several turns. */
static bool seems_trapped(sweeper *self, const inputs *route, uint64_t ticks) {
    checkpoint at = state_after(&self->explorer->stepper, route, ticks);
    bool trapped = at.state != NULL;
    for (unsigned i = 0; trapped && i < PROBE_PLAYS; i++)
        trapped = !escape_quickly(&self->way, &at);
    trapped = trapped && escape_by_search(&self->way, &at, self->options->share / PROBE_DIVISOR,
                                          false, NULL) != VERDICT_FOUND;
    stepper_release(&self->explorer->stepper, &at);
    return trapped;
}

static uint64_t situation_here(struct explorer *explorer) {
    return hash_add(stance_of(explorer, &explorer->stepper),
                    stance_flags(explorer, &explorer->stepper));
}

static bool looks_like_the_trap(void *context, const fh_view *view) {
    sweeper *self = context;
    if (view->status != FH_PLAYING) return false;
    if (self->sought) return stance_of(self->explorer, &self->explorer->stepper) == self->sought;
    if (!stance_is_steady(&self->explorer->stepper)) return false;
    uint64_t situation = situation_here(self->explorer);
    return table_find(&self->inside, situation) && !escape_is_haven(&self->way, situation);
}

/* A shorter route ends in a state that only looks the same, so that is tried too. */
static bool shortens(sweeper *self, uint64_t sought, inputs *route) {
    struct stepper *stepper = &self->explorer->stepper;
    inputs trial = {0};
    inputs_copy(&trial, route);
    self->sought = sought;
    stepper_extend(stepper, self->options->share);
    shorten(stepper, (goal_predicate){looks_like_the_trap, self}, SHORTEN_ALL, &trial);
    stepper_extend(stepper, UINT64_MAX);
    bool changed = trial.count != route->count || inputs_ticks(&trial) != inputs_ticks(route);
    bool kept = changed && seems_trapped(self, &trial, UINT64_MAX);
    if (kept) inputs_copy(route, &trial);
    LIST_FREE(&trial);
    return kept;
}

/* What a clock or a meter did cannot be seen in a stance, so this asks each trial outright. */
static bool ends_in_the_trap(void *context, inputs *trial) {
    sweeper *self = context;
    struct stepper *stepper = &self->explorer->stepper;
    if (target_ticks(stepper->target) > self->shrunk_by) return false;
    stepper_restore(stepper, &stepper->start);
    if (!stepper_play(stepper, trial) || !trap_settle(stepper) ||
        stepper->now.resource > self->most_resource ||
        !table_find(&LIST_LAST(&self->known), stance_tile(self->explorer, &stepper->now)))
        return false;
    inputs rested = {0};
    target_inputs(stepper->target, &rested);
    bool trapped = seems_trapped(self, &rested, UINT64_MAX);
    LIST_FREE(&rested);
    return trapped;
}

/* Every state after a trapped one is trapped, so the first can be found by halving. */
static uint32_t first_trapped_tick(sweeper *self, const inputs *route) {
    uint32_t free_at = 0, trapped_at = (uint32_t)inputs_ticks(route);
    while (trapped_at - free_at > 1) {
        uint32_t middle = free_at + (trapped_at - free_at) / 2;
        *(seems_trapped(self, route, middle) ? &trapped_at : &free_at) = middle;
    }
    return trapped_at;
}

/* Shrinking seeks out whatever fools its short searches, so its result gets a long one. Leaves the
 * stepper at rest after `route`. */
static bool stays_trapped(sweeper *self, const inputs *route) {
    struct stepper *stepper = &self->explorer->stepper;
    stepper_restore(stepper, &stepper->start);
    if (!stepper_play(stepper, route) || !trap_settle(stepper)) return false;
    checkpoint end = stepper_save(stepper);
    bool trapped =
        escape_by_search(&self->way, &end, self->options->share, true, NULL) != VERDICT_FOUND;
    stepper_restore(stepper, &end);
    stepper_release(stepper, &end);
    return trapped;
}

/* Leaves the stepper in the trap, by a simpler route than that of `at` if one holds up. */
static void come_more_simply(sweeper *self, const checkpoint *at) {
    struct stepper *stepper = &self->explorer->stepper;
    inputs route = {0};
    bool holds = false;
    for (unsigned attempt = 0; attempt < SHRINK_ATTEMPTS && !holds; attempt++) {
        stepper_restore(stepper, at);
        target_inputs(stepper->target, &route);
        stepper->view = target_observe(stepper->target);
        uint64_t stance = stance_of(self->explorer, stepper);
        /* The likeliest way to have been fooled is by a state that only looks the same. */
        if (!attempt && !shortens(self, 0, &route)) shortens(self, stance, &route);
        /* The next likeliest is by one with just enough of a meter to get out. */
        self->most_resource = attempt ? at->pose.resource : INFINITY;
        self->shrunk_by = target_ticks(stepper->target) + LEAST_SHRINKING + self->options->share;
        shrink_by_edits(&route, self->options->allowed, ends_in_the_trap, self, SHRINK_TRIES);
        holds = stays_trapped(self, &route);
    }
    if (!holds) stepper_restore(stepper, at);
    LIST_FREE(&route);
}

static void pin_down(sweeper *self, const checkpoint *at, trap *found) {
    struct stepper *stepper = &self->explorer->stepper;
    /* What got out of this cell did so in another state, or it would be no trap. */
    self->way.distrusted = &LIST_LAST(&self->known);
    come_more_simply(self, at);
    inputs route = {0};
    target_inputs(stepper->target, &route);
    checkpoint rested = stepper_save(stepper);
    found->flags.no_return_tick = first_trapped_tick(self, &route);
    checkpoint sealed = state_after(stepper, &route, found->flags.no_return_tick);
    found->flags.no_return = position_of_view(target_observe(stepper->target));
    stepper_release(stepper, &sealed);
    self->way.distrusted = NULL;
    stepper_restore(stepper, &rested);
    stepper_release(stepper, &rested);
    LIST_FREE(&route);
}

static void report(sweeper *self, const checkpoint *at, trap found) {
    LIST_PUSH(&self->known, self->way.tiles);
    table_free(&self->inside);
    self->inside = self->way.situations;
    self->way.tiles = self->way.situations = (table){0};
    stepper_restore(&self->explorer->stepper, at);
    if (found.flags.verdict == VERDICT_DRY || found.flags.verdict == VERDICT_EXHAUSTED)
        pin_down(self, at, &found);
    trap_describe(&self->explorer->stepper, &found);
    LIST_PUSH(&self->out->traps, found);
}

/* True if there is a way out. Half of the reserve is kept for the next candidate. */
static bool settle_candidate(sweeper *self, const checkpoint *at) {
    const struct target *target = self->explorer->stepper.target;
    uint64_t began = target_ticks(target);
    trap found = {0};
    found.flags.verdict =
        escape_by_search(&self->way, at, self->reserve / 2, true, &found.approximated);
    uint64_t spent = target_ticks(target) - began;
    self->reserve -= spent < self->reserve / 2 ? spent : self->reserve / 2;
    if (found.flags.verdict != VERDICT_FOUND && !leads_to_known_trap(self)) {
        report(self, at, found);
    } else {
        string_list_free(&found.approximated);
    }
    return found.flags.verdict == VERDICT_FOUND;
}

/* True if there is a way out. */
static bool examine(sweeper *self, const checkpoint *suspected) {
    struct stepper *stepper = &self->explorer->stepper;
    if (escape_quickly(&self->way, suspected)) return true;
    if (leads_to_known_trap(self)) return false;
    stepper_restore(stepper, suspected);
    if (!trap_settle(stepper)) return true;
    if (stepper->now.spoiled && self->options->leaves_spoiled) {
        self->out->counts.spoiled++;
        return false;
    }
    if (trap_is_beside_one(stepper, self->out)) return false;
    checkpoint rested = stepper_save(stepper);
    bool out = settle_candidate(self, &rested);
    stepper_release(stepper, &rested);
    return out;
}

/* The latest states go first among equals, so that havens spread back from the goal. */
static void examine_suspects(sweeper *self, const suspects *lineup) {
    const struct target *target = self->explorer->stepper.target;
    heap queue = {0};
    for (uint32_t i = 0; i < lineup->all.count; i++) {
        const suspect *one = &lineup->all.items[i];
        if (one->at.pose.spoiled && self->options->leaves_spoiled) continue;
        heap_push(&queue, (uint64_t)one->rank << 32 | (UINT32_MAX - snapshot_depth(one->at.state)),
                  i);
    }
    self->out->counts.suspects = queue.count;
    uint64_t began = target_ticks(target), reserve = self->reserve;
    while (queue.count && self->out->traps.count < MOST_TRAPS) {
        /* A hard way out must not use up the ticks for the rest of the level. */
        uint64_t settling = reserve - self->reserve, spent = target_ticks(target) - began;
        if (spent > self->options->share + settling || settling > reserve / 2) break;
        self->out->counts.cleared += examine(self, &lineup->all.items[heap_pop(&queue).value].at);
    }
    LIST_FREE(&queue);
}

/* Waits, or plays at random, for a long time. Returns a state from near the end of that. */
static checkpoint dawdle(struct stepper *stepper, const checkpoint *from, bool idle,
                         uint32_t ticks) {
    checkpoint last = checkpoint_share(from);
    stepper_restore(stepper, from);
    input_run run = {stepper->options.masks[0], idle ? ticks : 0};
    for (uint32_t tick = 1; tick <= ticks; tick++, run.ticks--) {
        if (!run.ticks) run = style_next(stepper, rng_next(&stepper->random));
        if (!stepper_step(stepper, run.held)) break;
        if (tick % 16 && tick < ticks) continue;
        stepper_release(stepper, &last);
        last = stepper_save(stepper);
    }
    return last;
}

/* A clock or a counter that nothing reports can close a way for good, while every situation looks
 * as it did. So some late states must get out with no help from havens. */
static void audit(sweeper *self, const suspects *lineup) {
    struct stepper *stepper = &self->explorer->stepper;
    uint64_t began = target_ticks(stepper->target);
    self->way.strict = true;
    for (unsigned i = 0; i < MOST_AUDITS && !self->out->traps.count; i++) {
        if (i >= 2 && target_ticks(stepper->target) - began > self->options->share / 2) break;
        const checkpoint *from = &stepper->start;
        if (i >= 2 && lineup->all.count)
            from = &lineup->all.items[rng_below(&stepper->random, (uint32_t)lineup->all.count)].at;
        checkpoint late = dawdle(stepper, from, i % 2 == 0, stepper->longest_wait);
        self->out->counts.audits += examine(self, &late);
        stepper_release(stepper, &late);
    }
}

void sweep_for_traps(struct explorer *explorer, suspects *lineup, const trap_options *options,
                     trap_report *out) {
    sweeper self = {.explorer = explorer,
                    .options = options,
                    .out = out,
                    .way = {.explorer = explorer, .options = options->search},
                    .reserve = options->reserve};
    suspects_add_airborne(lineup, explorer);
    if (options->route_wins)
        escape_learn(&self.way, &explorer->stepper.start, options->route, false);
    examine_suspects(&self, lineup);
    audit(&self, lineup);
    for (size_t i = 0; i < self.known.count; i++) table_free(&self.known.items[i]);
    LIST_FREE(&self.known);
    table_free(&self.inside);
    escaper_free(&self.way);
}
