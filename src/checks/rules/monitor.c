#include "checks/rules/monitor.h"

#include <math.h>

#include "checks/rules/stress.h"
#include "target/view.h"

enum { MOST_TOPICS = 4 /* of the game's own invariants */ };

/* The stress tests, in sixths of the allowance. */
enum { SPEED_SIXTHS = 2, BOUNDS_SIXTHS = 1, FLIGHT_SIXTHS = 3 /* for each rule */ };

typedef struct monitor {
    level_rules wanted;
    LIST(violation) violations;
    extremes seen;
    bool broken[RULE_FINISH_TIME];
} monitor;

static void open_monitor(coverage_run *run, void *work) {
    ((monitor *)work)->wanted = rules_of(run->options->context);
}

static void keep(monitor *self, rule which, const struct stepper *stepper) {
    uint64_t topic = violation_topic(which, stepper->view);
    size_t topics = 0;
    self->broken[which] = true;
    for (size_t i = 0; i < self->violations.count; i++) {
        violation *old = &self->violations.items[i];
        topics += old->rule == which;
        if (old->rule != which || old->topic != topic) continue;
        if (target_depth(stepper->target) < inputs_ticks(&old->route))
            target_inputs(stepper->target, &old->route);
        return;
    }
    if (topics == MOST_TOPICS) return;
    violation added = {.rule = which, .topic = topic};
    target_inputs(stepper->target, &added.route);
    LIST_PUSH(&self->violations, added);
}

static double sum_of(const fh_box *box) {
    return (box->x + box->y) + (box->w + box->h);
}

/* True of nearly every view, and far cheaper than asking each rule. */
static bool is_plainly_sound(const fh_view *view) {
    double sum = (sum_of(&view->player) + sum_of(&view->bounds)) +
                 (sum_of(&view->goal) + (view->vx + view->vy + view->resource));
    return isfinite(sum) && !view->broken && overhang_of(view).length == 0;
}

/* It goes on marking tainted states while other observers make their reports. */
static void check_tick(coverage_run *run, void *work) {
    monitor *self = work;
    struct stepper *stepper = &run->explorer.stepper;
    pose *now = &stepper->now;
    if (now->tainted) return;
    bool keeping = run->stage != COVERAGE_REPORTING, doubtful = !is_plainly_sound(stepper->view);
    for (rule which = RULE_NAN; doubtful && which <= RULE_BOUNDS && !now->tainted; which++) {
        now->tainted = rule_is_broken(which, &self->wanted, stepper);
        if (now->tainted && keeping) keep(self, which, stepper);
    }
    if (now->tainted || !keeping) return;
    self->seen.has_bounds |= stepper->view->bounds.w > 0 && stepper->view->bounds.h > 0;
    if (!now->air_ticks) return;
    if (now->air_ticks > self->seen.air_ticks) self->seen.air_ticks = now->air_ticks;
    if (fabs(now->air_x) > self->seen.air_distance) self->seen.air_distance = fabs(now->air_x);
    for (rule which = RULE_AIR_TIME; which <= RULE_AIR_DISTANCE; which++)
        if (rule_is_broken(which, &self->wanted, stepper)) keep(self, which, stepper);
}

static void stress_the_rules(coverage_run *run, void *work) {
    monitor *self = work;
    struct explorer *explorer = &run->explorer;
    uint64_t sixth = run->options->allowance / 6;
    if (!run->summary.exhaustive) {
        stress(explorer, STRESS_SPEED, SPEED_SIXTHS * sixth, &self->broken[RULE_BOUNDS]);
        if (self->seen.has_bounds)
            stress(explorer, STRESS_BOUNDS, BOUNDS_SIXTHS * sixth, &self->broken[RULE_BOUNDS]);
    }
    /* A flight must be followed for longer than the rule allows. */
    uint32_t usual = explorer->longest_flight;
    explorer->longest_flight += stepper_ticks_in(&explorer->stepper, self->wanted.max_air_seconds);
    if (self->wanted.max_air_seconds > 0)
        stress(explorer, STRESS_AIR_TIME, FLIGHT_SIXTHS * sixth, &self->broken[RULE_AIR_TIME]);
    explorer->longest_flight = usual + explorer->stepper.longest_wait;
    if (self->wanted.max_air_distance > 0)
        stress(explorer, STRESS_AIR_DISTANCE, FLIGHT_SIXTHS * sixth,
               &self->broken[RULE_AIR_DISTANCE]);
    explorer->longest_flight = usual;
}

static void report_violations(coverage_run *run, void *work, text *findings) {
    monitor *self = work;
    struct stepper *stepper = &run->explorer.stepper;
    if (findings) WIRE_PUT(findings, self->seen);
    for (size_t i = 0; i < self->violations.count; i++) {
        violation *one = &self->violations.items[i];
        uint64_t ticks = run->options->allowance, half = stepper_ticks_left(stepper) / 2;
        if (findings) {
            violation_shrink(run->options->context, one, stepper, ticks < half ? ticks : half);
            WIRE_PUT(findings, one->rule);
            WIRE_PUT(findings, one->topic);
            wire_put_inputs(findings, &one->route);
        }
        LIST_FREE(&one->route);
    }
    LIST_FREE(&self->violations);
}

const coverage_observer rule_monitor = {sizeof(monitor), open_monitor, check_tick, stress_the_rules,
                                        report_violations};
