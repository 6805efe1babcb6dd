/* Finds plans for the human bot, and caches them. The first approach to a waypoint gets a long
 * search. Later ones, in any run, mostly retime the plan that was made from the nearest state. */
#pragma once

#include "checks/bot/plan.h"

typedef struct cached_plan {
    pose from;
    plan moves;
} cached_plan;

typedef struct plan_cache {
    LIST(cached_plan) plans;
    uint32_t searches;
    double usual_chance; /* a moving average of what they found */
} plan_cache;

/* Empty when zeroed. */
typedef struct planner {
    uint64_t search_until; /* the target_ticks from which it only adapts plans, where it has any */
    LIST(plan_cache) caches; /* one for each waypoint */
} planner;

/* Replaces `moves`, which is the plan so far or has no steps, with the best that is found. False if
 * there is none. A bot that is `resting` stands still, and can search for longer. */
bool planner_solve(planner *self, const subgoal *goal, bool resting, plan *moves);

void planner_free(planner *self);
