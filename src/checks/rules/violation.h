/* The rules that one state can be seen to break: how to tell, and how to show it to a reader. */
#pragma once

#include "checks/check.h"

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
    uint64_t topic; /* tells one of the game's own invariants from another */
    inputs route;   /* from the level's start */
} violation;

/* Those that the project sets for this level. */
level_rules rules_of(const level_context *level);

/* Whether the stepper's last step broke the rule. */
bool rule_is_broken(rule which, const level_rules *wanted, const struct stepper *stepper);

/* A hash of the words of view.broken, less any numbers in them. 0 for any other rule. */
uint64_t violation_topic(rule which, const fh_view *view);

/* Cuts the route down, in at most `ticks`. The stepper must start where the level does. */
void violation_shrink(const level_context *level, violation *found, struct stepper *stepper,
                      uint64_t ticks);

/* Plays it from a cold start and judges `result`: a failure with a replay, or unknown if it does
 * not happen again. `reports_ground` is what the stepper that found it had learnt. */
void violation_confirm(level_context *level, const violation *found, bool reports_ground,
                       struct result *result);
