#include "checks/bot/invent.h"

#include <math.h>
#include <string.h>

static const double longest_wait_seconds = 10;

typedef struct inventor {
    const errand *task;
    walker *walk;
    rng *random;
    uint32_t first, last; /* the moments of the route that bear on the errand */
    uint32_t beyond;      /* and how far it is worth copying */
    LIST(pose) coast;     /* after each tick, if nothing is changed */
} inventor;

static void look_ahead(inventor *self) {
    const errand *task = self->task;
    stance now = stance_resume(task->on, task->from);
    LIST_PUSH(&self->coast, self->walk->now);
    while (self->coast.count < task->earliest + task->patience && stance_hold(task->on, &now, 1)) {
        LIST_PUSH(&self->coast, self->walk->now);
        if (self->coast.count > task->earliest && self->walk->now.still > task->stillness) break;
    }
}

static uint32_t between(inventor *self, uint32_t least, uint32_t most) {
    return most > least ? least + rng_below(self->random, most - least + 1) : least;
}

static uint32_t any_wait(inventor *self) {
    return between(self, 1, walker_ticks_in(self->walk, longest_wait_seconds));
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
        return walker_legal(self->walk, 0);
    case 1:
        return walker_any_input(self->walk);
    case 2:
    case 3:
    case 4:
        return route[between(self, self->first, self->last)].held;
    default:
        return walker_legal(self->walk, held ^ walker_any_button(self->walk));
    }
}

static uint32_t nearest_moment(const inventor *self, const pose *at) {
    uint32_t nearest = self->first, stride = 1 + (self->last - self->first) / 1024;
    double least = INFINITY, ahead = self->task->on->landing;
    for (uint32_t i = self->first; i <= self->last; i += stride) {
        const pose *there = &self->task->on->way.moments.items[i].pose;
        double apart =
            walker_apart(self->walk, there->x - at->x, there->height - at->height) +
            walker_apart(self->walk, ahead * (there->dx - at->dx), ahead * (there->dy - at->dy)) +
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
    plan_add(moves, self->task->from->held, ticks);
    add_route(self, nearest_moment(self, &self->coast.items[at]), moves);
}

static void improvise(inventor *self, uint32_t changes, plan *moves) {
    uint32_t held = self->task->from->held;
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
    uint32_t button = walker_any_button(self->walk), wanted = ~steps[index].held & button;
    size_t end = index + rng_span(self->random, 16);
    for (size_t i = index; i < end && i < moves->steps.count; i++)
        steps[i].held = walker_legal(self->walk, (steps[i].held & ~button) | wanted);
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
    size_t index = rng_below(self->random, count < 12 ? (uint32_t)count : 12);
    plan_step *step = &moves->steps.items[index], *next = index + 1 < count ? step + 1 : NULL;
    uint32_t other = any_next(self, step->held), part = between(self, 0, step->ticks);
    switch (rng_below(self->random, 10)) {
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
        insert_step(moves, index + 1, (plan_step){other, part ? part : 1, 0});
        break;
    case 6: /* a pause */
        step->ticks -= part;
        insert_step(moves, index + 1, (plan_step){step->held, part, 0});
        other = walker_legal(self->walk, 0);
        insert_step(moves, index + 1, (plan_step){other, any_length(self, other), 0});
        break;
    case 7:
        retime(self, step, next);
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
    if (plan_weigh(task, moves, best->worth)) plan_copy(best, moves);
}

/* The plainest plans, which chance should not be trusted to find. */
static void try_the_obvious(inventor *self, plan *moves, plan *best) {
    const errand *task = self->task;
    plan_add(moves, task->from->held, 1);
    consider(task, moves, best);
    moves->steps.count = 0;
    join_route(self, task->from->tick ? task->earliest : 0, moves);
    consider(task, moves, best);
    moves->steps.count = 0;
    if (task->from->tick) plan_add(moves, task->from->held, task->earliest);
    add_route(self, task->on->way.stations.items[task->from->reached].moment, moves);
    consider(task, moves, best);
}

static bool is_good_enough(const plan *best, uint64_t spent, uint64_t ticks) {
    if (best->worth == 0 || best->chance < 0.98) return false;
    return best->steps.count == 1 || spent > ticks / (best->steps.count <= 3 ? 8 : 3);
}

void invent(const errand *task, const plan *hint, uint64_t ticks, plan *best) {
    const station *all = task->on->way.stations.items;
    uint32_t from = task->from->reached < task->goal ? task->from->reached : task->goal - 1;
    inventor self = {.task = task,
                     .walk = task->on->walk,
                     .random = &task->on->walk->random,
                     .first = all[from].moment,
                     .last = all[task->goal].moment,
                     .beyond = all[all[all[task->goal].farthest].farthest].moment};
    uint64_t began = host_ticks(self.walk->host), spent = 0;
    plan moves = {0};
    look_ahead(&self);
    try_the_obvious(&self, &moves, best);
    /* Counting the tries too ends this even where every plan dies before its first tick. */
    for (uint64_t tries = 0;
         spent < ticks && !self.walk->halt && !is_good_enough(best, spent, ticks); tries++) {
        propose(&self, best->worth > 0 ? best : hint, &moves);
        consider(task, &moves, best);
        spent = host_ticks(self.walk->host) - began + 8 * tries;
    }
    LIST_FREE(&moves.steps);
    LIST_FREE(&self.coast);
}
