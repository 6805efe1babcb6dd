#include "checks/rules/watch.h"

#include <math.h>

#include "target/overhang.h"

enum { MOST_TOPICS = 4 /* of the game's own invariants */ };

static void keep(watch *self, rule which, const struct stepper *stepper) {
    uint64_t topic = breach_topic(which, stepper->view);
    size_t topics = 0;
    for (size_t i = 0; i < self->found.breaches.count; i++) {
        breach *old = &self->found.breaches.items[i];
        topics += old->rule == which;
        if (old->rule != which || old->topic != topic) continue;
        if (target_depth(stepper->target) < inputs_ticks(&old->route))
            target_inputs(stepper->target, &old->route);
        return;
    }
    if (topics == MOST_TOPICS) return;
    breach added = {.rule = which, .topic = topic};
    target_inputs(stepper->target, &added.route);
    LIST_PUSH(&self->found.breaches, added);
}

static void watch_flight(watch *self, const struct stepper *stepper) {
    extremes *seen = &self->found.seen;
    if (stepper->now.air_ticks > seen->air_ticks) seen->air_ticks = stepper->now.air_ticks;
    if (fabs(stepper->now.air_x) > seen->air_distance)
        seen->air_distance = fabs(stepper->now.air_x);
    for (rule which = RULE_AIR_TIME; which <= RULE_AIR_DISTANCE; which++)
        if (rule_is_broken(which, &self->wanted, stepper)) keep(self, which, stepper);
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

void watch_tick(watch *self, struct stepper *stepper) {
    if (stepper->now.spoiled) return;
    bool doubtful = !is_plainly_sound(stepper->view);
    for (rule which = RULE_NAN; doubtful && which <= RULE_BOUNDS; which++) {
        if (!rule_is_broken(which, &self->wanted, stepper)) continue;
        stepper->now.spoiled = true;
        if (!self->finished) keep(self, which, stepper);
        return;
    }
    if (self->finished) return;
    self->found.seen.has_bounds |= stepper->view->bounds.w > 0 && stepper->view->bounds.h > 0;
    if (stepper->now.air_ticks) watch_flight(self, stepper);
}

bool watch_has_seen(const watch *self, rule which) {
    for (size_t i = 0; i < self->found.breaches.count; i++)
        if (self->found.breaches.items[i].rule == which) return true;
    return false;
}

void watch_finish(watch *self, struct stepper *stepper, const input_set *allowed, uint64_t ticks,
                  rule_report *out) {
    self->finished = true;
    *out = self->found;
    self->found = (rule_report){0};
    for (size_t i = 0; i < out->breaches.count; i++)
        breach_shorten(&out->breaches.items[i], &self->wanted, stepper, allowed, ticks);
}

void wire_put_rule_report(text *out, const rule_report *report) {
    WIRE_PUT(out, report->seen);
    WIRE_PUT(out, report->breaches.count);
    for (size_t i = 0; i < report->breaches.count; i++) {
        const breach *one = &report->breaches.items[i];
        WIRE_PUT(out, one->rule);
        WIRE_PUT(out, one->topic);
        wire_put_inputs(out, &one->route);
    }
}

void wire_get_rule_report(wire *in, rule_report *report) {
    size_t count;
    WIRE_GET(in, report->seen);
    for (WIRE_GET(in, count); count && !in->cut_short; count--) {
        breach one = {0};
        WIRE_GET(in, one.rule);
        WIRE_GET(in, one.topic);
        wire_get_inputs(in, &one.route);
        LIST_PUSH(&report->breaches, one);
    }
}

void rule_report_free(rule_report *report) {
    for (size_t i = 0; i < report->breaches.count; i++) LIST_FREE(&report->breaches.items[i].route);
    LIST_FREE(&report->breaches);
}
