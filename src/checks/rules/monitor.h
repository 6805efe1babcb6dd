/* The rules that one state can be seen to break. A monitor checks every tick of the coverage run
 * against them, keeps the earliest violation of each, and shrinks those for its report.
 *
 * Whatever follows a NaN, a broken invariant or an escape from the bounds is put down to that, and
 * is not reported: the monitor marks such a state as tainted, and later ones inherit the mark. */
#pragma once

#include "checks/coverage/coverage.h"

/* Where a state breaks several of the first three, the earliest is taken for the cause. */
typedef enum rule {
    RULE_NAN,
    RULE_BROKEN,
    RULE_BOUNDS,
    RULE_AIR_TIME,
    RULE_AIR_DISTANCE,
    RULE_FINISH_TIME
} rule;

typedef struct violation {
    rule rule;
    uint64_t topic;         /* tells one of the game's own invariants from another */
    inputs route;           /* from the level's start */
    uint32_t pause_buttons; /* for violation_confirm: those of the extremes */
} violation;

typedef struct extremes {
    bool has_bounds;
    uint32_t air_ticks; /* of the longest flight */
    double air_distance;
    uint32_t pause_buttons; /* whose pauses were left out of that */
} extremes;

/* Its findings are the extremes that it saw, any shortcut, and then each violation: rule, topic and
 * route. */
extern const coverage_observer rule_monitor;

/* Those that the project sets for this level. */
level_rules rules_of(const level_context *level);

/* Cuts the route down, in at most `ticks`. The stepper must start where the level does. */
void violation_shrink(const level_context *level, violation *found, struct stepper *stepper,
                      uint64_t ticks);

/* Plays it from a cold start and judges `result`: a failure with a replay, or unknown if it does
 * not happen again. `reports_ground` is what the stepper that found it had learnt. */
void violation_confirm(level_context *level, const violation *found, bool reports_ground,
                       struct result *result);
