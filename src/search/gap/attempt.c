#include "search/gap/attempt.h"

#include <math.h>

#include "search/gap/jump.h"
#include "search/route/mutation.h"
#include "search/route/shorten.h"
#include "search/route/records.h"

enum { CLIMBS = 6, IMPROVISED = 60, TRIES = 250, MOST_TRIES = 2000, RUN_UP = 8 /* player sizes */ };

typedef struct trial {
    checkpoint base;
    inputs moves;
    double score;
    uint32_t tick; /* at which it scored that */
    double height; /* and where */
} trial;

typedef struct attempt {
    struct explorer *explorer;
    const ledge *last;
    const gap *named;
    trial flying;
    uint32_t tick;
    bool fell;          /* to ground below the ledge, on which no distance counts */
    double good_enough; /* while shortening */
    double high_enough; /* or a hop along a floor far below would do */
} attempt;

/* How near the present state is to the other side. Height below the ledge counts against it, or a
 * dive into the pit would be the best attempt. */
static double score_of(const attempt *self) {
    const pose *now = &self->explorer->stepper.now, *brink = &self->last->brink.pose;
    if (now->room != brink->room) return -INFINITY;
    double past = (now->x - brink->x) * self->named->direction, rise = now->height - brink->height;
    if (self->named->edge == EDGE_NONE && self->named->guide != GUIDE_DISTANCE)
        return -hypot(now->x - self->last->aim_x, now->height - self->last->aim_height);
    return past + (rise < 0 ? rise : self->named->edge == EDGE_WALL ? rise / 2 : 0);
}

static bool is_below_ledge(const attempt *self) {
    const struct stepper *stepper = &self->explorer->stepper;
    return stepper->now.height < self->last->brink.pose.height - stepper->unit_y;
}

static void watch(struct explorer *explorer, void *context) {
    attempt *self = context;
    double score = score_of(self);
    self->tick++;
    self->fell |= explorer->stepper.now.grounded && is_below_ledge(self);
    if (self->fell || score <= self->flying.score) return;
    self->flying.score = score;
    self->flying.tick = self->tick;
    self->flying.height = explorer->stepper.now.height;
}

/* Flies `self->flying.moves` from `base`, and copies it to `best` if it is no worse. */
static bool fly(attempt *self, const checkpoint *base, trial *best) {
    checkpoint from = checkpoint_share(base);
    self->flying.score = -INFINITY;
    self->tick = self->flying.tick = 0;
    self->fell = false;
    flight_play(self->explorer, &from, &self->flying.moves, watch, self);
    bool better = self->flying.score > best->score;
    if (self->flying.score >= best->score) {
        stepper_release(&self->explorer->stepper, &best->base);
        *best = (trial){checkpoint_share(&from), best->moves, self->flying.score, self->flying.tick,
                        self->flying.height};
        inputs_copy(&best->moves, &self->flying.moves);
    }
    stepper_release(&self->explorer->stepper, &from);
    return better;
}

/* A state on the ground a little before the edge, at random. */
static const checkpoint *any_run_up(const attempt *self) {
    struct explorer *explorer = self->explorer;
    const pose *brink = &self->last->brink.pose;
    const checkpoint *chosen = &self->last->stand;
    uint32_t seen = 1;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const checkpoint *at = &explorer->archive.elites.items[i].at;
        if (at->pose.grounded && at->pose.room == brink->room &&
            fabs(at->pose.height - brink->height) < explorer->stepper.unit_y / 2 &&
            fabs(at->pose.x - brink->x) < RUN_UP * explorer->stepper.unit_x &&
            rng_one_in(&explorer->stepper.random, ++seen))
            chosen = at;
    }
    return chosen;
}

static void climb(attempt *self, trial *best) {
    struct stepper *stepper = &self->explorer->stepper;
    inputs *moves = &self->flying.moves;
    trial local = {.score = -INFINITY};
    checkpoint base = checkpoint_share(any_run_up(self));
    double steps = fabs(self->last->brink.pose.x - base.pose.x) / stepper->speed_x;
    for (int i = 0; i < IMPROVISED; i++) {
        moves->count = 0;
        inputs_add(moves, stepper_legal(stepper, self->last->walk_input),
                   (uint32_t)(fmin(steps, 1e4) * (0.5 + 0.6 * rng_unit(&stepper->random))));
        flight_improvise(stepper, moves);
        fly(self, &base, &local);
    }
    for (int stale = 0, total = 0; stale < TRIES && total < MOST_TRIES && !stepper->halt; total++) {
        inputs_copy(moves, &local.moves);
        mutate_moves(stepper, moves, local.tick + 1);
        stale = fly(self, &base, &local) ? 0 : stale + 1;
    }
    if (local.score > best->score) {
        trial beaten = *best;
        *best = local;
        local = beaten;
    }
    stepper_release(stepper, &base);
    stepper_release(stepper, &local.base);
    LIST_FREE(&local.moves);
}

static bool is_good_enough(void *context, const fh_view *view) {
    const attempt *self = context;
    bool fell = self->explorer->stepper.now.grounded && is_below_ledge(self);
    if (self->explorer->stepper.now.height < self->high_enough) return false;
    return view->status == FH_PLAYING && !fell && score_of(self) >= self->good_enough;
}

/* Plays the whole attempt on to its end, and takes the figures from that run. */
static void measure(const attempt *self, inputs *route, gap *named) {
    struct stepper *stepper = &self->explorer->stepper;
    inputs own = {0};
    inputs_add_slice(&own, route, snapshot_depth(stepper->start.state), UINT64_MAX);
    uint64_t planned = inputs_ticks(&own), tick = 0;
    inputs_add(&own, own.count ? LIST_LAST(&own).held : stepper->options.masks[0],
               stepper_ticks_in(stepper, 3));
    stepper_restore(stepper, &stepper->start);
    double peak = -INFINITY, farthest = -INFINITY;
    double lowest = self->last->brink.pose.height - stepper->unit_y / 8;
    bool going = true;
    for (size_t i = 0; going && i < own.count; i++) {
        for (uint32_t held = 0; going && held < own.items[i].ticks; held++, tick++) {
            if (stepper->now.grounded && tick < planned) peak = farthest = -INFINITY;
            going = stepper_step(stepper, own.items[i].held) &&
                    (tick + 1 < planned || !stepper->now.grounded);
            peak = fmax(peak, stepper->now.height);
            if (stepper->now.height >= lowest && stepper->now.room == named->room)
                farthest = fmax(farthest, (stepper->now.x - named->x) * named->direction);
        }
    }
    LIST_FREE(&own);
    if (stepper->halt) return;
    target_inputs(stepper->target, route);
    named->attempted = true;
    named->attempt_past = fmax(farthest + self->last->width / 2, 0);
    named->attempt_rise = fmax(peak - self->last->brink.pose.height, 0);
    named->attempt_dies = stepper->view->status == FH_DEAD;
    named->attempt_room = stepper->now.room;
    named->attempt_x = stepper->now.x;
    named->attempt_y = stepper_y_of(stepper, stepper->now.height);
}

static void write_up(attempt *self, const trial *best, inputs *route, gap *named) {
    struct stepper *stepper = &self->explorer->stepper;
    stepper_restore(stepper, &best->base);
    target_inputs(stepper->target, route);
    inputs_add_slice(route, &best->moves, 0, best->tick);
    self->high_enough = best->height - stepper->unit_y / 2;
    self->good_enough = best->score - stepper->speed_x / 2;
    uint64_t last_tick = stepper->last_tick,
             to_measure = inputs_ticks(route) + stepper_ticks_in(stepper, 4);
    stepper->last_tick -= to_measure < last_tick ? to_measure : 0;
    shorten(stepper, (goal_predicate){is_good_enough, self}, SHORTEN_ALL, route);
    stepper->last_tick = last_tick;
    measure(self, route, named);
}

void attempt_the_gap(struct explorer *explorer, const replay *old_route, gap *named, inputs *best) {
    struct stepper *stepper = &explorer->stepper;
    ledge last;
    ledge_find_last(explorer, old_route, &last, named);
    jump_measure(explorer, &last, named);
    stepper_restore(stepper, &last.brink);
    target_inputs(stepper->target, best);

    attempt self = {.explorer = explorer, .last = &last, .named = named};
    trial nearest = {.score = -INFINITY};
    /* An attack that runs out of ticks must leave some for showing how far it got. */
    uint64_t last_tick = stepper->last_tick, now = target_ticks(stepper->target);
    if (now < last_tick) stepper->last_tick -= (last_tick - now) / 4;
    for (int i = 0; i < CLIMBS && !stepper->halt; i++) climb(&self, &nearest);
    stepper->last_tick = last_tick;
    bool cut_short = stepper->halt == HALT_BUDGET;
    if (cut_short) stepper->halt = HALT_NONE;
    if (!stepper->halt && nearest.tick) write_up(&self, &nearest, best, named);
    if (cut_short && !stepper->halt) stepper->halt = HALT_BUDGET;

    stepper_release(stepper, &nearest.base);
    LIST_FREE(&nearest.moves);
    LIST_FREE(&self.flying.moves);
    stepper_release(stepper, &last.stand);
    stepper_release(stepper, &last.brink);
}
