#include "search/gap/attempt.h"

#include <math.h>

#include "search/route/hill_climb.h"
#include "search/route/shorten.h"
#include "target/view.h"

enum {
    CLIMBS = 6,          /* each from another run-up */
    SEEDS = 60,          /* random trajectories, the best of which starts a climb */
    MOST_TRIES = 2000,   /* in one climb */
    RUN_UP = 8,          /* player sizes, at most */
    RESERVE_DIVISOR = 4, /* of the ticks left, for shortening and measuring the best attempt */
    MOST_RUN_UP_TICKS = 10000
};

static const climb_rules rules = {.patience = 250};

/* A seed walks for this part of the way to the edge, before it plays at random. */
static const double least_walk = 0.5, walk_spread = 0.6;

static const double seed_seconds = 1.5;     /* that a seed lasts, roughly */
static const double landing_seconds = 3;    /* for which the best attempt is played on */
static const double measuring_seconds = 4;  /* held back for that */
static const double ledge_tolerance = 0.01; /* player heights below it that are still level */
static const double teleport = 2; /* player sizes, by which one move outruns the one before */

typedef struct attempt {
    struct explorer *explorer;
    const ledge *last;
    gap *named;

    trajectory *playing;
    double score;  /* its best so far */
    uint32_t tick; /* at which it scored that */
    bool fell;     /* to ground below the ledge, on which no distance counts */

    /* What a shortened attempt must reach. Without a height, a hop far below would do. */
    double least_score, least_height;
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

/* On ground below the ledge, or in a jump from there, no distance counts. */
static bool has_fallen(const attempt *self) {
    const struct stepper *stepper = &self->explorer->stepper;
    double ground = stepper->now.grounded ? stepper->now.height : stepper->now.air_from;
    return ground < self->last->brink.pose.height - ledge_step(stepper);
}

static void watch(struct explorer *explorer, void *context) {
    (void)explorer;
    attempt *self = context;
    double score = score_of(self);
    self->fell |= has_fallen(self);
    if (self->fell || score <= self->score) return;
    self->score = score;
    self->tick = self->playing->tick;
}

/* Plays `trial`, offers it as it was on its best tick, and releases it. */
static void try_trial(attempt *self, hill_climb *climb, trajectory *trial) {
    self->playing = trial;
    self->score = -INFINITY;
    self->tick = 0;
    self->fell = false;
    trajectory_play(self->explorer, trial, watch, self);
    trial->tick = self->tick;
    hill_climb_offer(&self->explorer->stepper, climb, trial, self->score);
    trajectory_release(&self->explorer->stepper, trial);
}

/* A state on the ground a little before the edge, at random. */
static const checkpoint *any_run_up(const attempt *self) {
    struct explorer *explorer = self->explorer;
    const pose *brink = &self->last->brink.pose;
    const checkpoint *chosen = &self->last->stand;
    uint32_t seen = 1;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const checkpoint *at = &explorer->archive.elites.items[i].at;
        if (explorer_is_roundabout(explorer, &explorer->archive.elites.items[i])) continue;
        if (at->pose.grounded && at->pose.room == brink->room &&
            fabs(at->pose.height - brink->height) < explorer->stepper.unit_y / 2 &&
            fabs(at->pose.x - brink->x) < RUN_UP * explorer->stepper.unit_x &&
            rng_one_in(&explorer->stepper.random, ++seen))
            chosen = at;
    }
    return chosen;
}

static void climb_once(attempt *self, hill_climb *nearest) {
    struct stepper *stepper = &self->explorer->stepper;
    hill_climb climb = hill_climb_begin(&rules);
    checkpoint base = checkpoint_share(any_run_up(self));
    double to_edge =
        fmin(fabs(self->last->brink.pose.x - base.pose.x) / stepper->speed_x, MOST_RUN_UP_TICKS);
    uint64_t seeds = stepper_ticks_left(stepper) / 2 / stepper_ticks_in(stepper, seed_seconds) + 1;
    for (uint64_t i = 0; i < SEEDS && i < seeds; i++) {
        trajectory *seed = trajectory_new(&base, SEED_PLAIN);
        double walked = to_edge * (least_walk + walk_spread * rng_unit(&stepper->random));
        inputs_add(&seed->moves, stepper_legal(stepper, self->last->walk_input), (uint32_t)walked);
        trajectory_improvise(stepper, &seed->moves);
        try_trial(self, &climb, seed);
    }
    for (int i = 0; i < MOST_TRIES && hill_climb_goes_on(stepper, &climb); i++)
        try_trial(self, &climb, hill_climb_mutant(stepper, &climb, UINT32_MAX, climb.tick + 1));
    if (climb.score > nearest->score) hill_climb_offer(stepper, nearest, climb.best, climb.score);
    trajectory_release(stepper, climb.best);
    stepper_release(stepper, &base);
}

static bool is_good_enough(void *context, const fh_view *view) {
    const attempt *self = context;
    return view->status == FH_PLAYING && self->explorer->stepper.now.height >= self->least_height &&
           !has_fallen(self) && score_of(self) >= self->least_score;
}

/* Plays the whole attempt on to its end, and takes the figures from that run. */
static void measure(const attempt *self, inputs *route) {
    struct stepper *stepper = &self->explorer->stepper;
    gap *named = self->named;
    inputs own = {0};
    inputs_add_slice(&own, route, checkpoint_depth(&stepper->start), UINT64_MAX);
    uint64_t planned = inputs_ticks(&own), tick = 0;
    inputs_add(&own, own.count ? LIST_LAST(&own).held : stepper->options.masks[0],
               stepper_ticks_in(stepper, landing_seconds));
    stepper_restore(stepper, &stepper->start);
    double peak = -INFINITY, farthest = -INFINITY;
    double lowest = self->last->brink.pose.height - ledge_tolerance * stepper->unit_y;
    bool going = true;
    position end = position_of_view(target_observe(stepper->target));
    for (input_cursor at = inputs_begin(&own); going && inputs_next(&at); tick++) {
        if (stepper->now.grounded && tick < planned) peak = farthest = -INFINITY;
        pose before = stepper->now;
        going = stepper_step(stepper, at.held) && (tick + 1 < planned || !stepper->now.grounded);
        const pose *now = &stepper->now;
        /* Many games put a dead player far away, or back at the start. That is no part of a jump.
         */
        bool moved_away =
            now->room == before.room &&
            stepper_apart(stepper, now->dx - before.dx, now->dy - before.dy) > teleport &&
            stepper_apart(stepper, now->dx, now->dy) > teleport;
        if (moved_away && (!going || tick + 1 >= planned)) break;
        if (view_has_player(stepper->view)) end = position_of_view(stepper->view);
        if (moved_away) peak = farthest = -INFINITY;
        peak = fmax(peak, now->height);
        if (now->height >= lowest && now->room == named->room)
            farthest = fmax(farthest, (now->x - named->x) * named->direction);
    }
    LIST_FREE(&own);
    if (stepper->halt) return;
    target_inputs(stepper->target, route);
    named->attempted = true;
    named->attempt_past = fmax(farthest + self->last->width / 2, 0);
    named->attempt_rise = fmax(peak - self->last->brink.pose.height, 0);
    named->attempt_dies = stepper->view->status == FH_DEAD;
    named->attempt_room = end.room;
    named->attempt_x = end.x;
    named->attempt_y = end.y;
}

static void shorten_and_measure(attempt *self, const hill_climb *best, inputs *route) {
    struct stepper *stepper = &self->explorer->stepper;
    stepper_restore(stepper, &best->best->base);
    stepper_play_slice(stepper, &best->best->moves, 0, best->tick);
    target_inputs(stepper->target, route);
    self->least_height = stepper->now.height - stepper->unit_y / 2;
    self->least_score = best->score - stepper->speed_x / 2;
    uint64_t last_tick = stepper->last_tick,
             to_measure = inputs_ticks(route) + stepper_ticks_in(stepper, measuring_seconds);
    stepper->last_tick -= to_measure < last_tick ? to_measure : 0;
    shorten(stepper, (goal_predicate){is_good_enough, self}, SHORTEN_ALL, route);
    stepper->last_tick = last_tick;
    measure(self, route);
}

void attempt_the_gap(struct explorer *explorer, const replay *old_route, gap *named, inputs *best) {
    struct stepper *stepper = &explorer->stepper;
    ledge last;
    ledge_find_last(explorer, old_route, &last, named);
    stepper_restore(stepper, &last.brink);
    /* An attempt ends with its death. */
    uint32_t allowed = target_allow_deaths(stepper->target, stepper->life->deaths);
    target_inputs(stepper->target, best);

    attempt self = {.explorer = explorer, .last = &last, .named = named};
    hill_climb nearest = hill_climb_begin(&rules);
    uint64_t last_tick = stepper->last_tick;
    uint64_t left = stepper_ticks_left(stepper), reserve = left / RESERVE_DIVISOR;
    uint64_t to_measure =
        inputs_ticks(best) + 2 * (uint64_t)stepper_ticks_in(stepper, measuring_seconds);
    if (reserve < to_measure) reserve = to_measure < left / 2 ? to_measure : left / 2;
    stepper->last_tick -= reserve;
    for (int i = 0; i < CLIMBS && !stepper->halt; i++) climb_once(&self, &nearest);
    stepper->last_tick = last_tick;
    bool cut_short = stepper->halt == HALT_BUDGET;
    if (cut_short) stepper->halt = HALT_NONE;
    if (!stepper->halt && nearest.tick) shorten_and_measure(&self, &nearest, best);
    if (cut_short && !stepper->halt) stepper->halt = HALT_BUDGET;

    target_allow_deaths(stepper->target, allowed);
    trajectory_release(stepper, nearest.best);
    stepper_release(stepper, &last.stand);
    stepper_release(stepper, &last.brink);
}
