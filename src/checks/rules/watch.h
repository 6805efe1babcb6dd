/* Holds every tick of a coverage run against the rules, and keeps the earliest breach of each.
 *
 * What follows a NaN, a broken invariant or an escape from the bounds is put down to that, and so
 * is not reported: such a state and all after it are `spoiled`. */
#ifndef CHECKS_RULES_WATCH_H
#define CHECKS_RULES_WATCH_H

#include "checks/rules/breach.h"

typedef struct extremes {
    bool has_bounds;
    uint32_t air_ticks;
    double air_distance;
} extremes;

typedef struct rule_report {
    LIST(breach) breaches;
    extremes seen;
} rule_report;

/* Zero it, and set `wanted`. */
typedef struct watch {
    level_rules wanted;
    rule_report found;
    bool finished; /* it now only marks what is spoiled */
} watch;

/* Call it after each of the stepper's steps. */
void watch_tick(watch *self, struct stepper *stepper);

bool watch_has_seen(const watch *self, rule which);

/* Shortens the breaches, each in at most `ticks`, and moves them to `*out`. */
void watch_finish(watch *self, struct stepper *stepper, const input_set *allowed, uint64_t ticks,
                  rule_report *out);

void wire_put_rule_report(text *out, const rule_report *report);
void wire_get_rule_report(wire *in, rule_report *report);
void rule_report_free(rule_report *report);

#endif
