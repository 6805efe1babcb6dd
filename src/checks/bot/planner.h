/* Finds plans for the human bot, and remembers them. The first approach to a station gets a long
 * think. Later ones, in any run, mostly retime the plan that was made from the likest state. */
#ifndef CHECKS_BOT_PLANNER_H
#define CHECKS_BOT_PLANNER_H

#include "checks/bot/plan.h"

typedef struct precedent {
    pose from;
    plan moves;
} precedent;

/* What is known of getting to one station. */
typedef struct lore {
    LIST(precedent) precedents;
    uint32_t thinks;
    double usual_chance;
} lore;

/* Empty when zeroed, but for the first two. */
typedef struct planner {
    double effort;
    uint64_t tires_at; /* the target_ticks from which it only adapts plans, where it has any */
    LIST(lore) by_goal;
} planner;

/* Replaces `moves`, which is the plan so far or has no steps, with the best that is found. False if
 * there is none. `at_leisure` is for a bot that stands still, and can think for longer. */
bool planner_solve(planner *mind, const errand *task, bool at_leisure, plan *moves);

void planner_free(planner *mind);

#endif
