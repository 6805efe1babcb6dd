#include "checks/bot/invent.h"

#include <math.h>
#include <string.h>

enum { MOST_WEIGHED = 24, FEW_STEPS = 6 };

static const double longest_wait_seconds = 10;
static const double sure_chance = 0.98;

typedef struct inventor {
    const errand *task;
    struct stepper *stepper;
    rng *random;
    uint32_t first, last; /* the moments of the route that bear on the errand */
    uint32_t beyond;      /* and how far it is worth copying */
    uint32_t held;        /* now, or at the start what is likely to be */
    LIST(pose) coast;     /* after each tick, if nothing is changed */
    uint64_t began, tries;
} inventor;

/* What is held for longest on this part of the route, near enough: a vote that a majority wins. */
static uint32_t usual_input(const inventor *self) {
    uint32_t usual = 0, lead = 0;
    for (uint32_t i = self->first; i <= self->last; i++) {
        uint32_t held = self->task->on->way.moments.items[i].held;
        if (!lead) usual = held;
        lead = held == usual ? lead + 1 : lead - 1;
    }
    return usual;
}

static void look_ahead(inventor *self) {
    const errand *task = self->task;
    stance now = stance_resume(task->on, task->from);
    if (!now.tick) now.held = usual_input(self);
    self->held = now.held;
    LIST_PUSH(&self->coast, self->stepper->now);
    while (self->coast.count < task->earliest + task->patience && stance_hold(task->on, &now, 1)) {
        LIST_PUSH(&self->coast, self->stepper->now);
        if (self->coast.count > task->earliest && self->stepper->now.still > task->stillness) break;
    }
}

static uint32_t between(inventor *self, uint32_t least, uint32_t most) {
    return most > least ? least + rng_below(self->random, most - least + 1) : least;
}

static uint32_t any_wait(inventor *self) {
    return between(self, 1, stepper_ticks_in(self->stepper, longest_wait_seconds));
}

static uint32_t any_length(inventor *self, uint32_t held) {
    if (!held && rng_one_in(self->random, 3)) return any_wait(self);
    uint32_t second = self->task->on->second;
    return between(self, 1, rng_one_in(self->random, 4) ? 2 * second : second * 2 / 3);
}

static uint32_t any_start(inventor *self) {
    if (LIST_LAST(&self->coast).still && rng_one_in(self->random, 3)) return any_wait(self);
    return between(self, self->task->earliest, (uint32_t)self->coast.count);
}

static uint32_t any_next(inventor *self, uint32_t held) {
    const moment *route = self->task->on->way.moments.items;
    switch (rng_below(self->random, 8)) {
    case 0:
        return stepper_legal(self->stepper, 0);
    case 1:
        return stepper_any_input(self->stepper);
    case 2:
    case 3:
    case 4:
        return route[between(self, self->first, self->last)].held;
    default:
        return stepper_legal(self->stepper, held ^ stepper_any_button(self->stepper));
    }
}

static uint32_t nearest_moment(const inventor *self, const pose *at) {
    uint32_t nearest = self->first, stride = 1 + (self->last - self->first) / 1024;
    double least = INFINITY, ahead = self->task->on->landing;
    for (uint32_t i = self->first; i <= self->last; i += stride) {
        const pose *there = &self->task->on->way.moments.items[i].pose;
        double apart = stepper_apart(self->stepper, there->x - at->x, there->height - at->height) +
                       stepper_apart(self->stepper, ahead * (there->dx - at->dx),
                                     ahead * (there->dy - at->dy)) +
                       (there->mode != at->mode) + (there->room != at->room) * 100.0;
        if (apart < least) least = apart, nearest = i;
    }
    return nearest;
}

static void add_route(const inventor *self, uint32_t from, plan *moves) {
    for (uint32_t i = from; i <= self->beyond; i++)
        plan_add(moves, self->task->on->way.moments.items[i].held, 1);
}

/* Goes on as it is for a while, and then does what the route does from the likest moment. */
static void join_route(inventor *self, uint32_t ticks, plan *moves) {
    size_t at = ticks < self->coast.count ? ticks : self->coast.count - 1;
    plan_add(moves, self->held, ticks);
    add_route(self, nearest_moment(self, &self->coast.items[at]), moves);
}

static void improvise(inventor *self, uint32_t changes, plan *moves) {
    uint32_t held = self->held;
    plan_add(moves, self->task->from->tick ? held : any_next(self, held), any_start(self));
    for (; changes; changes--) {
        held = any_next(self, LIST_LAST(&moves->steps).held);
        plan_add(moves, held, any_length(self, held));
    }
}

static void insert_step(plan *moves, size_t index, plan_step step) {
    LIST_PUSH(&moves->steps, step);
    plan_step *steps = moves->steps.items;
    memmove(steps + index + 1, steps + index, (moves->steps.count - 1 - index) * sizeof *steps);
    steps[index] = step;
}

/* Holds one button, or leaves it alone, through several steps. */
static void spread_button(inventor *self, plan *moves, size_t index) {
    plan_step *steps = moves->steps.items;
    uint32_t button = stepper_any_button(self->stepper), wanted = ~steps[index].held & button;
    size_t end = index + rng_span(self->random, 16);
    for (size_t i = index; i < end && i < moves->steps.count; i++)
        steps[i].held = stepper_legal(self->stepper, (steps[i].held & ~button) | wanted);
}

static void cut_steps(inventor *self, plan *moves, size_t index) {
    size_t end = index + rng_span(self->random, 16);
    for (size_t i = index; i < end && i < moves->steps.count; i++) moves->steps.items[i].ticks = 0;
}

static void retime(inventor *self, plan_step *step, plan_step *next) {
    uint32_t by = rng_span(self->random, self->task->on->second / 2 + 1);
    if (rng_one_in(self->random, 2)) {
        step->ticks += by;
        if (next) next->ticks -= by < next->ticks ? by : next->ticks;
    } else {
        if (by > step->ticks) by = step->ticks;
        step->ticks -= by;
        if (next) next->ticks += by;
    }
}

static void mutate(inventor *self, plan *moves) {
    size_t count = moves->steps.count;
    size_t index = rng_below(self->random, count < MOST_WEIGHED ? (uint32_t)count : MOST_WEIGHED);
    plan_step *step = &moves->steps.items[index], *next = index + 1 < count ? step + 1 : NULL;
    uint32_t other = any_next(self, step->held), part = between(self, 0, step->ticks);
    switch (rng_below(self->random, 11)) {
    case 0:
        step->held = index ? step[-1].held : other;
        break;
    case 1:
        step->held = next ? next->held : other;
        break;
    case 2:
        step->held = other;
        break;
    case 3:
        spread_button(self, moves, index);
        break;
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
    case 8:
        cut_steps(self, moves, index);
        break;
    default:
        retime(self, step, NULL);
    }
}

static void propose(inventor *self, const plan *parent, plan *moves) {
    moves->steps.count = 0;
    uint32_t kind = rng_below(self->random, parent ? 10 : 5), mutations = 0;
    if (kind == 0) {
        join_route(self, any_start(self), moves);
        mutations = rng_below(self->random, 3);
    } else if (kind == 1) {
        improvise(self, rng_below(self->random, 3), moves);
        add_route(self, between(self, self->first, self->last), moves);
    } else if (kind < 5) {
        improvise(self, rng_below(self->random, 3) + rng_below(self->random, 4), moves);
    } else {
        plan_copy(moves, parent);
        mutations = rng_span(self->random, 3);
    }
    for (; mutations; mutations--) mutate(self, moves);
}

static void consider(const errand *task, plan *moves, plan *best) {
    if (plan_weigh(task, moves, MOST_WEIGHED, best->worth)) plan_copy(best, moves);
}

/* Counting the tries too ends a search even where every plan dies before its first tick. */
static uint64_t spent(const inventor *self) {
    return self->stepper->halt
               ? UINT64_MAX
               : target_ticks(self->stepper->target) - self->began + 8 * self->tries;
}

/* Equals are taken too, so that the plan can drift to where another change becomes needless. */
static void keep_if_simpler(const errand *task, plan *moves, plan *simplest) {
    if (!plan_try(task, moves)) return;
    if (!simplest->steps.count || moves->steps.count < simplest->steps.count ||
        (moves->steps.count == simplest->steps.count &&
         moves->ticks <= simplest->ticks + task->on->landing / 2))
        plan_copy(simplest, moves);
}

/* The plainest plans, which chance should not be trusted to find. */
static void try_the_obvious(inventor *self, plan *moves, plan *simplest) {
    const errand *task = self->task;
    plan_add(moves, self->held, 1);
    keep_if_simpler(task, moves, simplest);
    moves->steps.count = 0;
    join_route(self, task->from->tick ? task->earliest : 0, moves);
    keep_if_simpler(task, moves, simplest);
    moves->steps.count = 0;
    if (task->from->tick) plan_add(moves, task->from->held, task->earliest);
    add_route(self, task->on->way.stations.items[task->from->reached].moment, moves);
    keep_if_simpler(task, moves, simplest);
}

/* Weighing a plan costs a play for each side of each window, so a long one is first rid of the
 * changes that it does not need, at one play a try. */
static void start_simply(inventor *self, const plan *hint, uint64_t ticks, plan *best) {
    plan moves = {0}, simplest = {0};
    plan_copy(&simplest, best);
    try_the_obvious(self, &moves, &simplest);
    for (; spent(self) < ticks / (simplest.steps.count ? 2 : 1); self->tries++) {
        if (simplest.steps.count && simplest.steps.count <= FEW_STEPS) break;
        propose(self, simplest.steps.count ? &simplest : hint, &moves);
        keep_if_simpler(self->task, &moves, &simplest);
    }
    if (simplest.steps.count && simplest.steps.count != best->steps.count)
        consider(self->task, &simplest, best);
    LIST_FREE(&moves.steps);
    LIST_FREE(&simplest.steps);
}

/* Tries `before`, and then `after` from each tick in turn, letting go again if that hops. */
static void try_one_change(inventor *self, uint32_t before, uint32_t after, uint64_t ticks,
                           plan *best) {
    plan moves = {0};
    for (uint32_t when = best->ticks; when >= self->task->earliest && when && spent(self) < ticks;
         when--) {
        moves.steps.count = 0;
        plan_add(&moves, before, when);
        plan_add(&moves, after, self->task->on->second / 2 + 1);
        moves.hops = false;
        consider(self->task, &moves, best);
        if (!moves.hops) continue;
        plan_add(&moves, before, 1);
        consider(self->task, &moves, best);
    }
    LIST_FREE(&moves.steps);
}

/* A plan that hops or is long may stand for a single leap, which is too rare to be left to chance.
 */
static void try_one_leap(inventor *self, uint64_t ticks, plan *best) {
    uint32_t widest = 0;
    for (size_t i = 0; i < best->steps.count; i++)
        if (__builtin_popcount(best->steps.items[i].held) >= __builtin_popcount(widest))
            widest = best->steps.items[i].held;
    if (self->task->from->tick) {
        try_one_change(self, self->held, widest, ticks, best);
        return;
    }
    for (uint32_t rest = widest; rest; rest &= rest - 1) {
        uint32_t before = widest & ~(rest & -rest);
        if (stepper_allows(self->stepper, before))
            try_one_change(self, before, widest, ticks, best);
    }
}

static bool is_good_enough(const plan *best, uint64_t spent, uint64_t ticks) {
    if (best->worth == 0 || best->chance < sure_chance) return false;
    return best->steps.count == 1 || spent > ticks / (best->steps.count <= 3 ? 8 : 3);
}

void invent(const errand *task, const plan *hint, uint64_t ticks, plan *best) {
    const station *all = task->on->way.stations.items;
    uint32_t from = task->from->reached < task->goal ? task->from->reached : task->goal - 1;
    inventor self = {.task = task,
                     .stepper = task->on->stepper,
                     .random = &task->on->stepper->random,
                     .first = all[from].moment,
                     .last = all[task->goal].moment,
                     .beyond = all[all[all[task->goal].farthest].farthest].moment};
    self.began = target_ticks(self.stepper->target);
    plan moves = {0};
    look_ahead(&self);
    start_simply(&self, hint, ticks, best);
    for (; spent(&self) < ticks && !is_good_enough(best, spent(&self), ticks); self.tries++) {
        propose(&self, best->worth > 0 ? best : hint, &moves);
        consider(task, &moves, best);
    }
    if (best->worth > 0 && (best->hops || (best->steps.count > 2 && best->chance < sure_chance)))
        try_one_leap(&self, ticks + ticks / 2, best);
    LIST_FREE(&moves.steps);
    LIST_FREE(&self.coast);
}
