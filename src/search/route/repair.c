#include "search/route/repair.h"

#include <math.h>

#include "search/route/hill_climb.h"

enum {
    BUDGET_DIVISOR = 4, /* the search gets the rest, if repair fails */
    LOOK_AHEAD = 4      /* waypoints; a repaired jump may pass some by */
};

/* Only a new waypoint is a gain. A change that does nothing is refused, since it may spoil the rest
 * of the route. */
static const climb_rules rules = {.patience = 400, .least_gain = 1, .strict = true};

static const double on_path = 0.5;       /* player sizes from a waypoint */
static const double lost_seconds = 4;    /* without one, after which a trial ends */
static const double run_up_seconds = 2;  /* that may change, before the last that was passed */
static const double after_seconds = 0.5; /* and after it */

/* The waypoints are the ends of the old route's steps. */
typedef struct repairer {
    struct explorer *explorer;
    const replay *old;
    hill_climb climb;
    size_t passed_at_base; /* waypoints */
    size_t passed;         /* by the last trial */
} repairer;

static double distance_to(const struct stepper *stepper, const replay_step *step) {
    if (!step->placed || step->room != stepper->view->room) return INFINITY;
    return stepper_apart(stepper, stepper->view->player.x - step->x,
                         stepper->view->player.y - step->y);
}

/* Plays `trial` for at most `ticks`, and sets its tick to that of the last waypoint. Scores 2 for
 * each waypoint, and up to 1 for coming near the next. The last input is held on, since a slower
 * game may need only that. */
static double follow(repairer *self, trajectory *trial, uint32_t ticks) {
    struct stepper *stepper = &self->explorer->stepper;
    const replay_step *waypoints = self->old->steps.items;
    size_t count = self->old->steps.count, next = self->passed_at_base;
    uint32_t lost = stepper_ticks_in(stepper, lost_seconds);
    double nearest = INFINITY;
    explorer_restore(self->explorer, &trial->base);
    input_cursor at = inputs_begin(&trial->moves);
    trial->tick = 0;
    for (uint32_t tick = 0; trial->moves.count && tick < ticks && tick <= trial->tick + lost;) {
        inputs_next(&at);
        if (explorer_step(self->explorer, at.held) != STEP_MAPPED) break;
        tick++;
        for (size_t i = next; i < next + LOOK_AHEAD && i < count; i++) {
            if (distance_to(stepper, &waypoints[i]) > on_path) continue;
            next = i + 1;
            trial->tick = tick;
            nearest = INFINITY;
            break;
        }
        nearest = fmin(nearest, distance_to(stepper, &waypoints[next < count ? next : count - 1]));
    }
    self->passed = next;
    return 2 * (double)next + 1 / (1 + nearest);
}

/* Releases `trial`. If it is the best, later ones start a little before it leaves the path. */
static void try_trial(repairer *self, trajectory *trial) {
    struct stepper *stepper = &self->explorer->stepper;
    hill_climb *climb = &self->climb;
    bool taken = hill_climb_offer(stepper, climb, trial, follow(self, trial, UINT32_MAX));
    trajectory_release(stepper, trial);
    uint32_t run_up = stepper_ticks_in(stepper, run_up_seconds);
    if (!taken || climb->tick <= run_up) return;
    uint32_t skipped = climb->tick - run_up;
    if (skipped >= inputs_ticks(&climb->best->moves)) return;
    follow(self, climb->best, skipped);
    if (stepper->halt || stepper->view->status != FH_PLAYING) return;
    hill_climb_rebase(stepper, climb, skipped);
    self->passed_at_base = self->passed;
}

bool repair(struct explorer *explorer, const replay *old_route) {
    struct stepper *stepper = &explorer->stepper;
    if (!old_route->steps.count) return false;
    repairer self = {.explorer = explorer, .old = old_route, .climb = hill_climb_begin(&rules)};
    trajectory *whole = trajectory_new(&stepper->start, SEED_PLAIN);
    for (size_t i = 0; i < old_route->steps.count; i++)
        inputs_add(&whole->moves, stepper_legal(stepper, old_route->steps.items[i].held),
                   old_route->steps.items[i].ticks);
    try_trial(&self, whole);
    uint64_t last_tick = target_ticks(stepper->target) + stepper->options.budget / BUDGET_DIVISOR;
    while (target_ticks(stepper->target) < last_tick && hill_climb_goes_on(stepper, &self.climb)) {
        uint32_t within = self.climb.tick + stepper_ticks_in(stepper, after_seconds);
        try_trial(&self, hill_climb_mutant(stepper, &self.climb, UINT32_MAX, within));
    }
    trajectory_release(stepper, self.climb.best);
    return stepper->halt == HALT_FOUND;
}
