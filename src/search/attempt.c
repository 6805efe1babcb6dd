#include "search/attempt.h"

#include <math.h>

#include "search/flight.h"
#include "search/jump.h"
#include "search/mutation.h"
#include "search/shorten.h"

enum { CLIMBS = 6, IMPROVISED = 60, TRIES = 250, MOST_TRIES = 2000, RUN_UP = 8 /* player sizes */ };

typedef struct trial {
    mark base;
    inputs moves;
    double score;
    uint32_t tick; /* at which it scored that */
    double height; /* and where */
} trial;

typedef struct attempt {
    survey *land;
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
    const pose *now = &self->land->walk.now, *brink = &self->last->brink.pose;
    if (now->room != brink->room) return -INFINITY;
    double past = (now->x - brink->x) * self->named->direction, rise = now->height - brink->height;
    if (self->named->edge == EDGE_NONE && self->named->guide != GUIDE_DISTANCE)
        return -hypot(now->x - self->last->aim_x, now->height - self->last->aim_height);
    return past + (rise < 0 ? rise : self->named->edge == EDGE_WALL ? rise / 2 : 0);
}

static bool is_below_ledge(const attempt *self) {
    const walker *walk = &self->land->walk;
    return walk->now.height < self->last->brink.pose.height - walk->unit_y;
}

static void watch(survey *land, void *context) {
    attempt *self = context;
    double score = score_of(self);
    self->tick++;
    self->fell |= land->walk.now.grounded && is_below_ledge(self);
    if (self->fell || score <= self->flying.score) return;
    self->flying.score = score;
    self->flying.tick = self->tick;
    self->flying.height = land->walk.now.height;
}

/* Flies `self->flying.moves` from `base`, and copies it to `best` if it is no worse. */
static bool fly(attempt *self, const mark *base, trial *best) {
    mark from = mark_share(base);
    self->flying.score = -INFINITY;
    self->tick = self->flying.tick = 0;
    self->fell = false;
    flight_play(self->land, &from, &self->flying.moves, watch, self);
    bool better = self->flying.score > best->score;
    if (self->flying.score >= best->score) {
        walker_release(&self->land->walk, &best->base);
        *best = (trial){mark_share(&from), best->moves, self->flying.score, self->flying.tick,
                        self->flying.height};
        inputs_copy(&best->moves, &self->flying.moves);
    }
    walker_release(&self->land->walk, &from);
    return better;
}

/* A state on the ground a little before the edge, at random. */
static const mark *any_run_up(const attempt *self) {
    survey *land = self->land;
    const pose *brink = &self->last->brink.pose;
    const mark *chosen = &self->last->stand;
    uint32_t seen = 1;
    for (size_t i = 0; i < land->map.cells.count; i++) {
        const mark *at = &land->map.cells.items[i].at;
        if (at->pose.grounded && at->pose.room == brink->room &&
            fabs(at->pose.height - brink->height) < land->walk.unit_y / 2 &&
            fabs(at->pose.x - brink->x) < RUN_UP * land->walk.unit_x &&
            rng_one_in(&land->walk.random, ++seen))
            chosen = at;
    }
    return chosen;
}

static void climb(attempt *self, trial *best) {
    walker *walk = &self->land->walk;
    inputs *moves = &self->flying.moves;
    trial local = {.score = -INFINITY};
    mark base = mark_share(any_run_up(self));
    double steps = fabs(self->last->brink.pose.x - base.pose.x) / walk->speed_x;
    for (int i = 0; i < IMPROVISED; i++) {
        moves->count = 0;
        inputs_add(moves, walker_legal(walk, self->last->walk_input),
                   (uint32_t)(fmin(steps, 1e4) * (0.5 + 0.6 * rng_unit(&walk->random))));
        flight_improvise(walk, moves);
        fly(self, &base, &local);
    }
    for (int stale = 0, total = 0; stale < TRIES && total < MOST_TRIES && !walk->halt; total++) {
        inputs_copy(moves, &local.moves);
        mutate_moves(walk, moves, local.tick + 1);
        stale = fly(self, &base, &local) ? 0 : stale + 1;
    }
    if (local.score > best->score) {
        trial beaten = *best;
        *best = local;
        local = beaten;
    }
    walker_release(walk, &base);
    walker_release(walk, &local.base);
    LIST_FREE(&local.moves);
}

static bool is_good_enough(void *context, const fh_view *view) {
    const attempt *self = context;
    bool fell = self->land->walk.now.grounded && is_below_ledge(self);
    if (self->land->walk.now.height < self->high_enough) return false;
    return view->status == FH_PLAYING && !fell && score_of(self) >= self->good_enough;
}

/* Plays the whole attempt on to its end, and takes the figures from that run. */
static void measure(const attempt *self, inputs *route, gap *named) {
    walker *walk = &self->land->walk;
    inputs own = {0};
    inputs_add_slice(&own, route, snapshot_depth(walk->start.state), UINT64_MAX);
    uint64_t planned = inputs_ticks(&own), tick = 0;
    inputs_add(&own, own.count ? LIST_LAST(&own).held : walk->options.masks[0],
               walker_ticks_in(walk, 3));
    walker_return(walk, &walk->start);
    double peak = -INFINITY, farthest = -INFINITY;
    double lowest = self->last->brink.pose.height - walk->unit_y / 8;
    bool going = true;
    for (size_t i = 0; going && i < own.count; i++) {
        for (uint32_t held = 0; going && held < own.items[i].ticks; held++, tick++) {
            if (walk->now.grounded && tick < planned) peak = farthest = -INFINITY;
            going =
                walker_step(walk, own.items[i].held) && (tick + 1 < planned || !walk->now.grounded);
            peak = fmax(peak, walk->now.height);
            if (walk->now.height >= lowest && walk->now.room == named->room)
                farthest = fmax(farthest, (walk->now.x - named->x) * named->direction);
        }
    }
    LIST_FREE(&own);
    if (walk->halt) return;
    host_inputs(walk->host, route);
    named->attempted = true;
    named->attempt_past = fmax(farthest + self->last->width / 2, 0);
    named->attempt_rise = fmax(peak - self->last->brink.pose.height, 0);
    named->attempt_dies = walk->view->status == FH_DEAD;
    named->attempt_room = walk->now.room;
    named->attempt_x = walk->now.x;
    named->attempt_y = walker_y_of(walk, walk->now.height);
}

static void write_up(attempt *self, const trial *best, inputs *route, gap *named) {
    walker *walk = &self->land->walk;
    walker_return(walk, &best->base);
    host_inputs(walk->host, route);
    inputs_add_slice(route, &best->moves, 0, best->tick);
    self->high_enough = best->height - walk->unit_y / 2;
    self->good_enough = best->score - walk->speed_x / 2;
    uint64_t last_tick = walk->last_tick,
             to_measure = inputs_ticks(route) + walker_ticks_in(walk, 4);
    walk->last_tick -= to_measure < last_tick ? to_measure : 0;
    shorten(walk, (quest){is_good_enough, self}, SHORTEN_ALL, route);
    walk->last_tick = last_tick;
    measure(self, route, named);
}

void attempt_the_gap(survey *land, const replay *old_route, gap *named, inputs *best) {
    walker *walk = &land->walk;
    ledge last;
    ledge_find_last(land, old_route, &last, named);
    jump_measure(land, &last, named);
    walker_return(walk, &last.brink);
    host_inputs(walk->host, best);

    attempt self = {.land = land, .last = &last, .named = named};
    trial nearest = {.score = -INFINITY};
    /* An attack that runs out of ticks must leave some for showing how far it got. */
    uint64_t last_tick = walk->last_tick, now = host_ticks(walk->host);
    if (now < last_tick) walk->last_tick -= (last_tick - now) / 4;
    for (int i = 0; i < CLIMBS && !walk->halt; i++) climb(&self, &nearest);
    walk->last_tick = last_tick;
    bool cut_short = walk->halt == HALT_BUDGET;
    if (cut_short) walk->halt = HALT_NONE;
    if (!walk->halt && nearest.tick) write_up(&self, &nearest, best, named);
    if (cut_short && !walk->halt) walk->halt = HALT_BUDGET;

    walker_release(walk, &nearest.base);
    LIST_FREE(&nearest.moves);
    LIST_FREE(&self.flying.moves);
    walker_release(walk, &last.stand);
    walker_release(walk, &last.brink);
}
