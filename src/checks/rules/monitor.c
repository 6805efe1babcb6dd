#include "checks/rules/monitor.h"

#include <math.h>

#include "checks/rules/stress.h"
#include "target/view.h"

enum { MOST_TOPICS = 4 /* of the game's own invariants */ };

/* The stress tests, in sixths of the allowance. */
enum { SPEED_SIXTHS = 2, BOUNDS_SIXTHS = 1, FLIGHT_SIXTHS = 3 /* for each rule */ };

typedef struct monitor {
    level_rules wanted;
    rule_report found;
    bool broken[RULE_FINISH_TIME];
} monitor;

static void open_monitor(coverage_run *run, void *work) {
    ((monitor *)work)->wanted = rules_of(run->options->context);
}

static void keep(monitor *self, rule which, const struct stepper *stepper) {
    uint64_t topic = violation_topic(which, stepper->view);
    size_t topics = 0;
    self->broken[which] = true;
    for (size_t i = 0; i < self->found.violations.count; i++) {
        violation *old = &self->found.violations.items[i];
        topics += old->rule == which;
        if (old->rule != which || old->topic != topic) continue;
        if (target_depth(stepper->target) < inputs_ticks(&old->route))
            target_inputs(stepper->target, &old->route);
        return;
    }
    if (topics == MOST_TOPICS) return;
    violation added = {.rule = which, .topic = topic};
    target_inputs(stepper->target, &added.route);
    LIST_PUSH(&self->found.violations, added);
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
    rule_report *found = &self->found;
    found->seen.has_bounds |= stepper->view->bounds.w > 0 && stepper->view->bounds.h > 0;
    if (!now->air_ticks) return;
    if (now->air_ticks > found->seen.air_ticks) found->seen.air_ticks = now->air_ticks;
    if (fabs(now->air_x) > found->seen.air_distance) found->seen.air_distance = fabs(now->air_x);
    for (rule which = RULE_AIR_TIME; which <= RULE_AIR_DISTANCE; which++)
        if (rule_is_broken(which, &self->wanted, stepper)) keep(self, which, stepper);
}

static void stress_the_rules(coverage_run *run, void *work) {
    monitor *self = work;
    struct explorer *explorer = &run->explorer;
    uint64_t sixth = run->options->allowance / 6;
    if (!run->summary.exhaustive) {
        stress(explorer, STRESS_SPEED, SPEED_SIXTHS * sixth, &self->broken[RULE_BOUNDS]);
        if (self->found.seen.has_bounds)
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
    rule_report *found = &((monitor *)work)->found;
    struct stepper *stepper = &run->explorer.stepper;
    WIRE_PUT(findings, found->seen);
    for (size_t i = 0; i < found->violations.count; i++) {
        violation *one = &found->violations.items[i];
        uint64_t whole = coverage_limit(stepper, run->options->allowance);
        violation_shrink(run->options->context, one, stepper, stepper_ticks_left(stepper));
        coverage_lift_limit(stepper, whole);
        WIRE_PUT(findings, one->rule);
        WIRE_PUT(findings, one->topic);
        wire_put_inputs(findings, &one->route);
    }
}

static void close_monitor(coverage_run *run, void *work) {
    (void)run;
    rule_report_free(&((monitor *)work)->found);
}

const coverage_observer rule_monitor = {sizeof(monitor),  open_monitor,      check_tick,
                                        stress_the_rules, report_violations, close_monitor};

void wire_get_rule_report(wire *in, rule_report *report) {
    WIRE_GET(in, report->seen);
    while (in->left && !in->cut_short) {
        violation one = {0};
        WIRE_GET(in, one.rule);
        WIRE_GET(in, one.topic);
        wire_get_inputs(in, &one.route);
        LIST_PUSH(&report->violations, one);
    }
}

void rule_report_free(rule_report *report) {
    for (size_t i = 0; i < report->violations.count; i++)
        LIST_FREE(&report->violations.items[i].route);
    LIST_FREE(&report->violations);
}
