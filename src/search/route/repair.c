#include "search/route/repair.h"

#include <math.h>

#include "search/route/mutation.h"

enum {
    TRIES = 400,   /* without getting farther */
    LOOK_AHEAD = 4 /* steps; a mended jump may pass some by */
};

static const double on_path = 0.5; /* player sizes */

typedef struct progress {
    size_t step;     /* the next one whose end has not been passed */
    uint32_t tick;   /* when the last was */
    double distance; /* the nearest approach to the next */
} progress;

typedef struct repairer {
    struct explorer *explorer;
    const replay *old;
    checkpoint base; /* all before this is mended */
    size_t base_step;
    inputs moves; /* from the base */
} repairer;

static double distance_to(const struct stepper *stepper, const replay_step *step) {
    if (!step->placed || step->room != stepper->view->room) return INFINITY;
    return stepper_apart(stepper, stepper->view->player.x - step->x,
                         stepper->view->player.y - step->y);
}

static void note_progress(const repairer *self, uint32_t tick, progress *made) {
    const struct stepper *stepper = &self->explorer->stepper;
    size_t count = self->old->steps.count;
    for (size_t i = made->step; i < made->step + LOOK_AHEAD && i < count; i++) {
        if (distance_to(stepper, &self->old->steps.items[i]) > on_path) continue;
        *made = (progress){i + 1, tick, INFINITY};
        break;
    }
    const replay_step *next = &self->old->steps.items[made->step < count ? made->step : count - 1];
    made->distance = fmin(made->distance, distance_to(stepper, next));
}

/* Plays `moves` from the base for at most `ticks`, or until it has been off the path too long. The
 * last input is held on, since a slower game may need only that. */
static progress follow(const repairer *self, const inputs *moves, uint32_t ticks) {
    uint32_t slack = stepper_ticks_in(&self->explorer->stepper, 4), tick = 0;
    progress made = {self->base_step, 0, INFINITY};
    explorer_restore(self->explorer, &self->base);
    for (size_t i = 0; i < moves->count; i++) {
        for (uint32_t held = 0; held < moves->items[i].ticks || i + 1 == moves->count; held++) {
            if (tick == ticks || tick > made.tick + slack) return made;
            if (explorer_step(self->explorer, moves->items[i].held) != STEP_MAPPED) return made;
            note_progress(self, ++tick, &made);
        }
    }
    return made;
}

/* Moves the base up to a little before the trouble, and measures from there. */
static progress close_in(repairer *self, progress made) {
    struct stepper *stepper = &self->explorer->stepper;
    uint32_t run_up = stepper_ticks_in(stepper, 2);
    if (made.tick <= run_up || made.tick - run_up >= inputs_ticks(&self->moves)) return made;
    uint32_t skipped = made.tick - run_up;
    size_t step = follow(self, &self->moves, skipped).step;
    if (stepper->halt || stepper->view->status != FH_PLAYING) return made;
    stepper_release(stepper, &self->base);
    self->base = stepper_save(stepper);
    self->base_step = step;
    inputs rest = {0};
    inputs_add_slice(&rest, &self->moves, skipped, UINT64_MAX);
    LIST_FREE(&self->moves);
    self->moves = rest;
    made.tick -= skipped;
    return made;
}

bool repair(struct explorer *explorer, const replay *old_route) {
    struct stepper *stepper = &explorer->stepper;
    if (!old_route->steps.count) return false;
    repairer self = {explorer, old_route, checkpoint_share(&stepper->start), 0, {0}};
    for (size_t i = 0; i < old_route->steps.count; i++)
        inputs_add(&self.moves, stepper_legal(stepper, old_route->steps.items[i].held),
                   old_route->steps.items[i].ticks);
    progress best = close_in(&self, follow(&self, &self.moves, UINT32_MAX));
    inputs trial = {0};
    uint64_t last_tick = target_ticks(stepper->target) + stepper->options.budget / 4;
    for (int tries = 0;
         tries < TRIES && !stepper->halt && target_ticks(stepper->target) < last_tick; tries++) {
        inputs_copy(&trial, &self.moves);
        mutate_moves(stepper, &trial, best.tick + stepper_ticks_in(stepper, 0.5));
        progress made = follow(&self, &trial, UINT32_MAX);
        if (made.step < best.step || (made.step == best.step && made.distance >= best.distance))
            continue;
        if (made.step > best.step) tries = 0;
        inputs_copy(&self.moves, &trial);
        best = close_in(&self, made);
    }
    LIST_FREE(&trial);
    LIST_FREE(&self.moves);
    stepper_release(stepper, &self.base);
    return stepper->halt == HALT_FOUND;
}
