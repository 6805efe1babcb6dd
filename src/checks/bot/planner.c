/* Finds plans for the human bot, and caches them. The first approach to a waypoint gets a long
 * search. Later ones, in any run, mostly retime the plan that was made from the nearest state. */
#include <math.h>

#include "checks/bot/plan.h"

/* The nearest plan that is farther than `*beyond`, which is moved on. NULL if none is. */
static const plan *next_nearest(const subgoal *goal, const plan_cache *cache, double *beyond) {
    const player_state *from = goal->from;
    const plan *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < cache->plans.count; i++) {
        const cached_plan *old = &cache->plans.items[i];
        bool other_input = from->tick && from->held != old->moves.steps.items[0].held;
        double distance = subgoal_distance(goal, &from->at.pose, &old->from) +
                          other_input * other_input_distance +
                          (from->at.pose.mode != old->from.mode) * other_mode_distance +
                          (1 - old->moves.chance) * risk_distance;
        if (distance > *beyond && distance <= least) least = distance, nearest = &old->moves;
    }
    *beyond = least;
    return nearest;
}

static bool will_do(const plan_cache *cache, const plan *best) {
    return cache->searches && best->score > 0 &&
           best->chance >= cache->usual_chance - chance_tolerance;
}

/* Tries `old` with one step longer and shorter by turns, until it arrives. */
static void retime(const subgoal *goal, const plan *old, size_t index, uint32_t stride,
                   uint32_t most, plan *best) {
    plan moves = {0};
    for (uint32_t turn = 1; moves.chance == 0 && turn / 2 * stride <= most; turn++) {
        uint32_t by = turn / 2 * stride, ticks = old->steps.items[index].ticks;
        if (turn % 2 && by >= ticks) continue;
        plan_copy(&moves, old);
        moves.steps.items[index].ticks = turn % 2 ? ticks - by : ticks + by;
        plan_score(goal, &moves, CHANGES_RECENTRED, best);
    }
    LIST_FREE(&moves.steps);
}

static void retime_start(const subgoal *goal, const plan *old, plan *best) {
    uint32_t second = goal->bot->second;
    retime(goal, old, 0, second / 20 + 1, old->steps.count > 1 ? second / 3 : 0, best);
}

/* Adapts the nearest cached plans until one will do, and returns the nearest or NULL. */
static const plan *reuse(const subgoal *goal, const plan_cache *cache, plan *best) {
    const plan *nearest[CACHED_TRIED] = {0};
    double beyond = -1;
    for (size_t i = 0; i < CACHED_TRIED && !will_do(cache, best); i++) {
        nearest[i] = next_nearest(goal, cache, &beyond);
        if (!nearest[i]) break;
        retime_start(goal, nearest[i], best);
    }
    /* A plan that waits for something that moves needs a different wait at a different time. */
    uint32_t second = goal->bot->second;
    uint32_t longest = stepper_ticks_in(goal->bot->stepper, longest_wait_seconds);
    for (size_t i = 0; i < WAITS_REFITTED && nearest[i] && !will_do(cache, best); i++) {
        size_t wait = 0, last = nearest[i]->steps.count - 1;
        while (wait < last && nearest[i]->steps.items[wait].held) wait++;
        if (wait < last) retime(goal, nearest[i], wait, second / 6 + 1, longest, best);
    }
    return nearest[0];
}

static void search(const subgoal *goal, plan_cache *cache, const plan *hint, bool resting,
                   plan *best) {
    /* Few runs share a detour, so it is not worth a long search. */
    bool is_detour = goal->bot->path.waypoints.items[goal->waypoint].first != 0;
    double nth = cache->searches + 1.0;
    double usual = (is_detour ? resting_search_ticks : first_search_ticks) / (nth * nth);
    double least = resting ? resting_search_ticks : least_search_ticks;
    uint64_t ticks = (uint64_t)(fmax(usual, least) * goal->bot->task->effort);
    plan_optimize(goal, hint, ticks, best);
    /* Every run will rest on the first plan. A poor one may be a local optimum, so restart. */
    if (!cache->searches && !is_detour && best->score > 0 && best->chance < poor_chance) {
        plan rival = {0};
        plan_optimize(goal, NULL, ticks, &rival);
        if (rival.score > best->score) plan_copy(best, &rival);
        if (best->chance < poor_chance) plan_optimize(goal, NULL, ticks, best);
        LIST_FREE(&rival.steps);
    }
    double weight = cache->plans.count ? chance_smoothing : 1;
    if (best->score > 0) cache->usual_chance += weight * (best->chance - cache->usual_chance);
    cache->searches++;
}

bool planner_solve(planner *self, const subgoal *goal, bool resting, plan *moves) {
    while (self->caches.count <= goal->waypoint) LIST_PUSH(&self->caches, (plan_cache){0});
    plan_cache *cache = &self->caches.items[goal->waypoint];
    plan best = {0};
    if (moves->steps.count) retime_start(goal, moves, &best);
    bool is_new = !will_do(cache, &best);
    bool may_search =
        !cache->searches || target_ticks(goal->bot->stepper->target) < self->search_until;
    const plan *hint = may_search || best.score == 0 ? reuse(goal, cache, &best) : NULL;
    may_search |= resting && best.score == 0; /* it would otherwise give up */
    if (may_search && !will_do(cache, &best))
        search(goal, cache, moves->steps.count ? moves : hint, resting, &best);
    if (is_new && best.score > 0 && cache->plans.count < MOST_CACHED) {
        LIST_PUSH(&cache->plans, (cached_plan){.from = goal->from->at.pose});
        plan_copy(&LIST_LAST(&cache->plans).moves, &best);
    }
    LIST_FREE(&moves->steps);
    *moves = best;
    return best.score > 0;
}

void planner_free(planner *self) {
    for (size_t i = 0; i < self->caches.count; i++) {
        plan_cache *cache = &self->caches.items[i];
        for (size_t j = 0; j < cache->plans.count; j++)
            LIST_FREE(&cache->plans.items[j].moves.steps);
        LIST_FREE(&cache->plans);
    }
    LIST_FREE(&self->caches);
}
