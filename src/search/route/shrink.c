#include "search/route/shrink.h"

#include <math.h>

#include "search/route/shorten.h"

enum { FEW_RUNS = 4 };

typedef struct shrinker {
    inputs *best;
    const input_set *allowed;
    shrink_test *test;
    void *context;
    unsigned tries;
} shrinker;

/* Fewer presses, then fewer runs, then fewer ticks. */
static bool is_simpler(const inputs *trial, const inputs *best) {
    if (inputs_presses(trial) != inputs_presses(best))
        return inputs_presses(trial) < inputs_presses(best);
    return trial->count != best->count ? trial->count < best->count
                                       : inputs_ticks(trial) < inputs_ticks(best);
}

/* Takes `trial`. */
static bool attempt(shrinker *self, inputs trial) {
    bool kept =
        self->tries && is_simpler(&trial, self->best) && input_set_allows(self->allowed, &trial);
    self->tries -= kept;
    kept = kept && self->test(self->context, &trial);
    if (kept) inputs_copy(self->best, &trial);
    LIST_FREE(&trial);
    return kept;
}

/* The best inputs with `count` runs from `first` changed: their buttons by the two masks, and their
 * lengths divided, or dropped for a divisor of 0. */
static inputs edited(const inputs *best, size_t first, size_t count, uint32_t cleared, uint32_t set,
                     uint32_t divisor) {
    inputs out = {0};
    for (size_t i = 0; i < best->count; i++) {
        input_run run = best->items[i];
        if (i - first < count)
            run = (input_run){(run.held & ~cleared) | set, divisor ? run.ticks / divisor : 0};
        inputs_add(&out, run.held, run.ticks);
    }
    return out;
}

static bool simplify_stretch(shrinker *self, size_t first, size_t count) {
    const inputs *best = self->best;
    if (attempt(self, edited(best, first, count, 0, 0, 0))) return true;
    uint32_t used = 0, before = best->items[first ? first - 1 : 0].held;
    for (size_t i = first; i < first + count && i < best->count; i++) used |= best->items[i].held;
    if (attempt(self, edited(best, first, count, UINT32_MAX, before, 1))) return true;
    for (; used; used &= used - 1)
        if (attempt(self, edited(best, first, count, used & -used, 0, 1))) return true;
    return count == 1 && attempt(self, edited(best, first, 1, 0, 0, 2));
}

/* One button held from the start is the commonest answer, and the hardest to edit one's way to. */
static void try_holding_one_button(shrinker *self) {
    for (uint32_t button = 1; button && self->best->count > 1; button <<= 1)
        attempt(self, edited(self->best, 0, SIZE_MAX, UINT32_MAX, button, 1));
}

static void edit_blindly(shrinker *self) {
    for (bool changed = true; changed && self->tries;) {
        changed = false;
        for (size_t count = self->best->count; count; count /= 2) {
            for (size_t first = 0; first < self->best->count && self->tries;) {
                bool simpler = simplify_stretch(self, first, count);
                changed |= simpler;
                if (!simpler) first += count;
            }
        }
    }
}

void shrink_by_edits(inputs *route, const input_set *allowed, shrink_test *test, void *context,
                     unsigned tries) {
    shrinker self = {route, allowed, test, context, tries};
    try_holding_one_button(&self);
    edit_blindly(&self);
}

typedef struct approach {
    const level_context *level;
    const inputs *route;
    double seconds_kept;
    struct stepper stepper;
    pose target;
} approach;

static bool has_arrived(void *context, const fh_view *view) {
    const approach *self = context;
    const pose *now = &self->stepper.now, *target = &self->target;
    return view->status == FH_PLAYING && now->grounded == target->grounded &&
           now->mode == target->mode && now->room == target->room &&
           fabs(now->x - target->x) <= self->stepper.speed_x / 2 &&
           fabs(now->height - target->height) <= self->stepper.speed_y / 2;
}

/* Sends the route with a better way to the last ground before its ending. */
static void approach_job(struct target *target, const void *context) {
    approach self = *(const approach *)context;
    struct stepper *stepper = &self.stepper;
    stepper_options options = level_search_options(self.level).stepper;
    stepper_open(stepper, target, &options);
    stepper_calibrate(stepper);
    uint64_t total = inputs_ticks(self.route), kept = stepper_ticks_in(stepper, self.seconds_kept),
             tick = 0, split = 0;
    for (size_t i = 0; i < self.route->count; i++) {
        for (uint32_t held = 0; held < self.route->items[i].ticks && tick + kept < total; held++) {
            stepper_step(stepper, self.route->items[i].held);
            tick++;
            if (stepper->now.grounded) split = tick, self.target = stepper->now;
        }
    }
    inputs better = {0};
    inputs_add_slice(&better, self.route, 0, split);
    if (split) shorten(stepper, (goal_predicate){has_arrived, &self}, SHORTEN_ALL, &better);
    inputs_add_slice(&better, self.route, split, total);
    text reply = {0};
    wire_put_inputs(&reply, &better);
    worker_reply(&reply);
    LIST_FREE(&better);
    stepper_close(stepper);
}

/* Blind edits seldom get past a pit, and the search's own shortening does. Its snapshots may be of
 * no use with this game, but whatever it gives is tested like any other edit. */
static bool try_a_better_approach(shrinker *self, const level_context *level, double seconds_kept,
                                  struct result *result) {
    launch wanted = level->launch;
    wanted.conditions.hold_all = true;
    wanted.log = NULL;
    worker_report report;
    worker_run(&wanted, approach_job,
               &(approach){.level = level, .route = self->best, .seconds_kept = seconds_kept},
               &report);
    result->ticks += report.ticks;
    wire in = wire_open(&report.reply);
    inputs better = {0};
    if (report.end == WORKER_DONE) wire_get_inputs(&in, &better);
    worker_report_free(&report);
    return better.count && attempt(self, better);
}

void shrink(const level_context *level, inputs *route, shrink_test *test, void *context,
            unsigned tries, struct result *result) {
    shrinker self = {route, level->inputs, test, context, tries};
    try_holding_one_button(&self);
    if (self.tries && route->count > FEW_RUNS && !try_a_better_approach(&self, level, 0.02, result))
        try_a_better_approach(&self, level, 1, result);
    edit_blindly(&self);
}
