#include "search/repair.h"

#include <math.h>

#include "search/mutation.h"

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
    survey *land;
    const replay *old;
    mark base; /* all before this is mended */
    size_t base_step;
    inputs moves; /* from the base */
} repairer;

static double distance_to(const walker *walk, const replay_step *step) {
    if (!step->placed || step->room != walk->view->room) return INFINITY;
    return walker_apart(walk, walk->view->player.x - step->x, walk->view->player.y - step->y);
}

static void note_progress(const repairer *self, uint32_t tick, progress *made) {
    const walker *walk = &self->land->walk;
    size_t count = self->old->steps.count;
    for (size_t i = made->step; i < made->step + LOOK_AHEAD && i < count; i++) {
        if (distance_to(walk, &self->old->steps.items[i]) > on_path) continue;
        *made = (progress){i + 1, tick, INFINITY};
        break;
    }
    const replay_step *next = &self->old->steps.items[made->step < count ? made->step : count - 1];
    made->distance = fmin(made->distance, distance_to(walk, next));
}

/* Plays `moves` from the base for at most `ticks`, or until it has been off the path too long. The
 * last input is held on, since a slower game may need only that. */
static progress follow(const repairer *self, const inputs *moves, uint32_t ticks) {
    uint32_t slack = walker_ticks_in(&self->land->walk, 4), tick = 0;
    progress made = {self->base_step, 0, INFINITY};
    survey_return(self->land, &self->base);
    for (size_t i = 0; i < moves->count; i++) {
        for (uint32_t held = 0; held < moves->items[i].ticks || i + 1 == moves->count; held++) {
            if (tick == ticks || tick > made.tick + slack) return made;
            if (survey_step(self->land, moves->items[i].held) != STEP_MAPPED) return made;
            note_progress(self, ++tick, &made);
        }
    }
    return made;
}

/* Moves the base up to a little before the trouble, and measures from there. */
static progress close_in(repairer *self, progress made) {
    walker *walk = &self->land->walk;
    uint32_t run_up = walker_ticks_in(walk, 2);
    if (made.tick <= run_up || made.tick - run_up >= inputs_ticks(&self->moves)) return made;
    uint32_t skipped = made.tick - run_up;
    size_t step = follow(self, &self->moves, skipped).step;
    if (walk->halt || walk->view->status != FH_PLAYING) return made;
    walker_release(walk, &self->base);
    self->base = walker_mark(walk);
    self->base_step = step;
    inputs rest = {0};
    inputs_add_slice(&rest, &self->moves, skipped, UINT64_MAX);
    LIST_FREE(&self->moves);
    self->moves = rest;
    made.tick -= skipped;
    return made;
}

bool repair(survey *land, const replay *old_route) {
    walker *walk = &land->walk;
    if (!old_route->steps.count) return false;
    repairer self = {land, old_route, mark_share(&walk->start), 0, {0}};
    for (size_t i = 0; i < old_route->steps.count; i++)
        inputs_add(&self.moves, walker_legal(walk, old_route->steps.items[i].held),
                   old_route->steps.items[i].ticks);
    progress best = close_in(&self, follow(&self, &self.moves, UINT32_MAX));
    inputs trial = {0};
    uint64_t last_tick = host_ticks(walk->host) + walk->options.budget / 4;
    for (int tries = 0; tries < TRIES && !walk->halt && host_ticks(walk->host) < last_tick;
         tries++) {
        inputs_copy(&trial, &self.moves);
        mutate_moves(walk, &trial, best.tick + walker_ticks_in(walk, 0.5));
        progress made = follow(&self, &trial, UINT32_MAX);
        if (made.step < best.step || (made.step == best.step && made.distance >= best.distance))
            continue;
        if (made.step > best.step) tries = 0;
        inputs_copy(&self.moves, &trial);
        best = close_in(&self, made);
    }
    LIST_FREE(&trial);
    LIST_FREE(&self.moves);
    walker_release(walk, &self.base);
    return walk->halt == HALT_FOUND;
}
