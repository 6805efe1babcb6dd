/* Shrinks a finding whose every try needs a worker of its own (level_shrink in checks/check.h). */
#include <math.h>

#include "checks/check.h"
#include "run/budget.h"
#include "search/route/shorten.h"

enum {
    SHRINK_DIVISOR = 32,      /* of the time that the default budget takes */
    MOST_SHRINK_SECONDS = 13, /* at the declared costs */
    MOST_SHRINK_TRIES = 300,
    FEW_RUNS = 4 /* which edits alone can shrink */
};

static const double warm_start_ns = 1e6; /* a worker of its own, beside the restore */

/* How much of a route's end to leave alone when shortening the way there, in the order tried. */
static const double kept_seconds[] = {0.02, 1};

typedef struct shrinking {
    const level_context *level;
    shrinker shrinker;
    shrink_test *test;
    void *context;
    double kept_seconds;
} shrinking;

static bool test_within_budget(void *context, inputs *trial) {
    shrinking *self = context;
    if (inputs_ticks(trial) <= level_ticks_left(self->level))
        return self->test(self->context, trial);
    self->shrinker.tries = 0;
    return false;
}

static void approach_job(struct target *target, const void *context) {
    const shrinking *self = context;
    stepper_options options = level_search_options(self->level).stepper;
    options.budget /= 2; /* the rest is for the tries */
    struct stepper stepper;
    stepper_open(&stepper, target, &options);
    stepper_calibrate(&stepper);
    shorten_approach(&stepper, self->kept_seconds, self->shrinker.route);
    text reply = {0};
    wire_put_inputs(&reply, self->shrinker.route);
    worker_reply(&reply);
    stepper_close(&stepper);
}

/* Blind edits seldom get past a pit, and the search's own shortening does. Its snapshots may be of
 * no use with this game, but whatever it gives is tested like any other edit. */
static bool try_shorter_approach(shrinking *self, struct result *result) {
    launch wanted = level_launch(self->level, START_SEARCH);
    wanted.conditions.hold_all = self->level->game->traits.can_hold_all;
    wanted.log = NULL;
    worker_report report;
    worker_run(&wanted, approach_job, self, &report);
    result->ticks += report.ticks;
    wire in = wire_open(&report.reply);
    inputs better = {0};
    if (report.end == WORKER_DONE) wire_get_inputs(&in, &better);
    worker_report_free(&report);
    return better.count && shrink_try(&self->shrinker, better);
}

void level_shrink(const level_context *level, start_mode start, inputs *route, shrink_test *test,
                  void *context, struct result *result) {
    const target_costs *costs = &level->game->traits.costs;
    launch wanted = level_launch(level, start);
    double each = (warm_serves(&wanted) ? warm_start_ns + costs->restore : costs->start) +
                  (double)inputs_ticks(route) * costs->tick;
    double time = (double)budget_default(costs) * costs->tick / SHRINK_DIVISOR;
    time = fmin(time, MOST_SHRINK_SECONDS * 1e9);
    unsigned tries = (unsigned)fmin(time / each, MOST_SHRINK_TRIES);
    shrinking self = {
        level, {route, level->inputs, test_within_budget, &self, tries}, test, context, 0};
    shrink_to_one_button(&self.shrinker);
    for (size_t i = 0; i < COUNT_OF(kept_seconds); i++) {
        self.kept_seconds = kept_seconds[i];
        if (!self.shrinker.tries || route->count <= FEW_RUNS || try_shorter_approach(&self, result))
            break;
    }
    shrink_stretches(&self.shrinker);
}
