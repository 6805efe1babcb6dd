/* Local search for a plan. Candidates come from the route, from random play, and from mutating the
 * best so far. Their costs differ widely, so the search is bounded by ticks and not by tries. */
#include <math.h>
#include <string.h>

#include "checks/bot/plan.h"

typedef struct optimizer {
    const subgoal *goal;
    const player *bot;
    struct stepper *stepper;
    rng *random;
    const route_tick *route;
    uint32_t held;    /* now, or at the level's start what is likely to be */
    LIST(pose) coast; /* after each tick, if nothing is changed */
    plan trial;
    uint64_t began, tries;
} optimizer;

/* Counting the tries too ends a search even where every plan dies before its first tick. */
static uint64_t spent(const optimizer *self) {
    if (self->stepper->halt) return UINT64_MAX;
    return target_ticks(self->stepper->target) - self->began + TICKS_PER_TRY * self->tries;
}

static void look_ahead(optimizer *self) {
    const subgoal *goal = self->goal;
    player_state now = player_restore(self->bot, goal->from);
    /* Nothing is held yet at the start, so take the route's majority input (Boyer-Moore vote). */
    for (uint32_t i = goal->first, lead = 0; !now.tick && i <= goal->last; i++) {
        if (!lead) now.held = self->route[i].held;
        lead = self->route[i].held == now.held ? lead + 1 : lead - 1;
    }
    self->held = now.held;
    LIST_PUSH(&self->coast, self->stepper->now);
    while (self->coast.count < goal->earliest + goal->patience && player_hold(self->bot, &now, 1)) {
        LIST_PUSH(&self->coast, self->stepper->now);
        if (self->coast.count > goal->earliest && self->stepper->now.still > goal->stillness) break;
    }
}

static uint32_t between(optimizer *self, uint32_t least, uint32_t most) {
    return most > least ? least + rng_below(self->random, most - least + 1) : least;
}

static uint32_t any_wait(optimizer *self) {
    return between(self, 1, stepper_ticks_in(self->stepper, longest_wait_seconds));
}

static uint32_t any_length(optimizer *self, uint32_t held) {
    if (!held && rng_one_in(self->random, 3)) return any_wait(self);
    uint32_t second = self->bot->second;
    return between(self, 1, rng_one_in(self->random, 4) ? 2 * second : second * 2 / 3);
}

static uint32_t any_start(optimizer *self) {
    if (LIST_LAST(&self->coast).still && rng_one_in(self->random, 3)) return any_wait(self);
    return between(self, self->goal->earliest, (uint32_t)self->coast.count);
}

/* Nothing, anything, what the route holds somewhere, or `held` with one button changed. */
static uint32_t any_next(optimizer *self, uint32_t held) {
    uint32_t eighth = rng_below(self->random, 8);
    if (eighth == 0) return stepper_legal(self->stepper, 0);
    if (eighth == 1) return stepper_any_input(self->stepper);
    if (eighth < 5) return self->route[between(self, self->goal->first, self->goal->last)].held;
    return stepper_legal(self->stepper, held ^ stepper_any_button(self->stepper));
}

/* Appends the route from a tick of it to well past the subgoal. */
static void add_route(optimizer *self, uint32_t from) {
    const waypoint *all = self->bot->path.waypoints.items;
    for (uint32_t i = from; i <= all[all[all[self->goal->waypoint].farthest].farthest].tick; i++)
        plan_add(&self->trial, self->route[i].held, 1);
}

/* Goes on as it is for `ticks`, and then does what the route does from its nearest pose. */
static void join_route(optimizer *self, uint32_t ticks) {
    const subgoal *goal = self->goal;
    const pose *at = &self->coast.items[ticks < self->coast.count ? ticks : self->coast.count - 1];
    uint32_t nearest = goal->first, stride = 1 + (goal->last - goal->first) / MOST_ROUTE_SAMPLES;
    double least = INFINITY;
    for (uint32_t i = goal->first; i <= goal->last; i += stride) {
        const pose *there = &self->route[i].pose;
        double distance = subgoal_distance(goal, at, there) + (there->mode != at->mode);
        if (distance < least) least = distance, nearest = i;
    }
    plan_add(&self->trial, self->held, ticks);
    add_route(self, nearest);
}

static void play_at_random(optimizer *self, uint32_t changes) {
    uint32_t ticks = any_start(self);
    plan_add(&self->trial, self->goal->from->tick ? self->held : any_next(self, self->held), ticks);
    for (; changes; changes--) {
        uint32_t held = any_next(self, LIST_LAST(&self->trial.steps).held);
        plan_add(&self->trial, held, any_length(self, held));
    }
}

static void insert_step(plan *moves, size_t index, plan_step step) {
    LIST_PUSH(&moves->steps, step);
    plan_step *steps = moves->steps.items;
    memmove(steps + index + 1, steps + index, (moves->steps.count - 1 - index) * sizeof *steps);
    steps[index] = step;
}

/* Moves the end of a step. With `next`, the changes after that one stay where they are. */
static void retime(optimizer *self, plan_step *step, plan_step *next) {
    int64_t by = rng_span(self->random, self->bot->second / 2 + 1);
    if (!rng_one_in(self->random, 2)) by = by < step->ticks ? -by : -(int64_t)step->ticks;
    step->ticks += (uint32_t)by;
    if (next) next->ticks -= by < next->ticks ? (uint32_t)by : next->ticks;
}

/* These changes take whole steps and long waits. With the finer ones of search/route/mutation.h,
 * the bot loses about twice as many runs of puff on a small budget. */
static void mutate(optimizer *self, plan *moves) {
    size_t count = moves->steps.count;
    size_t index = rng_below(self->random, count < MOST_CENTRED ? (uint32_t)count : MOST_CENTRED);
    plan_step *step = &moves->steps.items[index], *end = moves->steps.items + count;
    plan_step *next = step + 1 < end ? step + 1 : NULL;
    uint32_t other = any_next(self, step->held), part = between(self, 0, step->ticks);
    switch (rng_below(self->random, 11)) {
    case 0: /* it joins the step before */
        step->held = index ? step[-1].held : other;
        break;
    case 1: /* or the one after */
        step->held = next ? next->held : other;
        break;
    case 2:
        step->held = other;
        break;
    case 3: { /* one button is held, or left alone, through several steps */
        uint32_t button = stepper_any_button(self->stepper), wanted = ~step->held & button;
        for (uint32_t left = rng_span(self->random, MOST_STEPS_MUTATED); left-- && step < end;
             step++)
            step->held = stepper_legal(self->stepper, (step->held & ~button) | wanted);
        break;
    }
    case 4:
        step->ticks = rng_one_in(self->random, 2) ? 0 : any_length(self, step->held);
        break;
    case 5: /* the rest of the step holds something else */
        step->ticks -= part;
        insert_step(moves, index + 1, (plan_step){.held = other, .ticks = part ? part : 1});
        break;
    case 6: /* a pause */
        step->ticks -= part;
        insert_step(moves, index + 1, (plan_step){.held = step->held, .ticks = part});
        other = stepper_legal(self->stepper, 0);
        insert_step(moves, index + 1, (plan_step){.held = other, .ticks = any_length(self, other)});
        break;
    case 7:
        retime(self, step, next);
        break;
    case 8: /* several steps go */
        for (uint32_t left = rng_span(self->random, MOST_STEPS_MUTATED); left-- && step < end;
             step++)
            step->ticks = 0;
        break;
    default:
        retime(self, step, NULL);
    }
}

/* Makes the next trial. Half of them are mutants of `parent`, if there is one. */
static void propose(optimizer *self, const plan *parent) {
    self->trial.steps.count = 0;
    uint32_t kind = rng_below(self->random, parent ? 10 : 5), mutations = 0;
    if (kind == 0) {
        join_route(self, any_start(self));
        mutations = rng_below(self->random, 3);
    } else if (kind == 1) {
        play_at_random(self, rng_below(self->random, 3));
        add_route(self, between(self, self->goal->first, self->goal->last));
    } else if (kind < 5) {
        play_at_random(self, rng_below(self->random, 3) + rng_below(self->random, 4));
    } else {
        plan_copy(&self->trial, parent);
        mutations = rng_span(self->random, 3);
    }
    for (; mutations; mutations--) mutate(self, &self->trial);
}

/* Equals are taken too, so that the plan can drift to where another change becomes needless. */
static void keep_if_simpler(optimizer *self, plan *simplest) {
    plan *trial = &self->trial;
    size_t steps = simplest->steps.count;
    if (plan_try(self->goal, trial) &&
        (!steps || trial->steps.count < steps ||
         (trial->steps.count == steps && trial->ticks <= simplest->ticks + self->bot->landing / 2)))
        plan_copy(simplest, trial);
    trial->steps.count = 0;
}

/* Scoring a plan costs a play for each side of each window, so the search first looks for one with
 * few changes, at one play a try. */
static void find_simple_plan(optimizer *self, const plan *hint, uint64_t ticks, plan *best) {
    const player_state *from = self->goal->from;
    uint32_t delay = from->tick ? self->goal->earliest : 0;
    plan simplest = {0};
    plan_copy(&simplest, best);

    /* The obvious plans are not left to chance: change nothing, or follow the route. */
    plan_add(&self->trial, self->held, 1);
    keep_if_simpler(self, &simplest);
    join_route(self, delay);
    keep_if_simpler(self, &simplest);
    plan_add(&self->trial, from->held, delay);
    add_route(self, self->bot->path.waypoints.items[from->reached].tick);
    keep_if_simpler(self, &simplest);

    for (; spent(self) < ticks / (simplest.steps.count ? 2 : 1); self->tries++) {
        if (simplest.steps.count && simplest.steps.count <= FEW_STEPS) break;
        propose(self, simplest.steps.count ? &simplest : hint);
        keep_if_simpler(self, &simplest);
    }
    if (simplest.steps.count && simplest.steps.count != best->steps.count)
        plan_score(self->goal, &simplest, MOST_CENTRED, best);
    LIST_FREE(&simplest.steps);
}

/* Tries `before`, and then `after` from each tick in turn, letting go again if that hops. */
static void try_one_change(optimizer *self, uint32_t before, uint32_t after, uint64_t ticks,
                           plan *best) {
    plan *trial = &self->trial;
    for (uint32_t when = best->ticks; when >= self->goal->earliest && spent(self) < ticks; when--) {
        trial->steps.count = 0;
        trial->hop_began = NO_HOP;
        plan_add(trial, before, when);
        plan_add(trial, after, self->bot->second / 2 + 1);
        plan_score(self->goal, trial, MOST_CENTRED, best);
        if (trial->hop_began == NO_HOP) continue;
        plan_add(trial, before, 1);
        plan_score(self->goal, trial, MOST_CENTRED, best);
    }
}

/* A plan that hops or is long may hide a single jump, which random play would rarely find. */
static void try_one_jump(optimizer *self, uint64_t ticks, plan *best) {
    uint32_t widest = 0;
    for (size_t i = 0; i < best->steps.count; i++)
        if (__builtin_popcount(best->steps.items[i].held) >= __builtin_popcount(widest))
            widest = best->steps.items[i].held;
    if (self->goal->from->tick) try_one_change(self, self->held, widest, ticks, best);
    for (uint32_t rest = widest; rest && !self->goal->from->tick; rest &= rest - 1) {
        uint32_t before = widest & ~(rest & -rest);
        if (stepper_allows(self->stepper, before))
            try_one_change(self, before, widest, ticks, best);
    }
}

/* The ticks to spend, given the best so far: the surer and simpler that is, the fewer. */
static uint64_t ticks_worth(const plan *best, uint64_t ticks) {
    if (best->score == 0 || best->chance < sure_chance) return ticks;
    if (best->steps.count == 1) return 0;
    return 1 + ticks / (best->steps.count <= SHORT_STEPS ? SHORT_PLAN_DIVISOR : SURE_PLAN_DIVISOR);
}

void plan_optimize(const subgoal *goal, const plan *hint, uint64_t ticks, plan *best) {
    struct stepper *stepper = goal->bot->stepper;
    optimizer self = {.goal = goal,
                      .bot = goal->bot,
                      .stepper = stepper,
                      .random = &stepper->random,
                      .route = goal->bot->path.ticks.items,
                      .began = target_ticks(stepper->target)};
    look_ahead(&self);
    find_simple_plan(&self, hint, ticks, best);
    for (; spent(&self) < ticks_worth(best, ticks); self.tries++) {
        propose(&self, best->score > 0 ? best : hint);
        plan_score(goal, &self.trial, MOST_CENTRED, best);
    }
    if (best->score > 0 &&
        (best->hop_began != NO_HOP || (best->steps.count > 2 && best->chance < sure_chance)))
        try_one_jump(&self, ticks + ticks / 2, best);
    LIST_FREE(&self.trial.steps);
    LIST_FREE(&self.coast);
}
