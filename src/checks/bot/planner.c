#include "checks/bot/planner.h"

#include <math.h>

#include "checks/bot/invent.h"

enum { MOST_PRECEDENTS = 256, PRECEDENTS_TRIED = 4 };

/* Of a plan that was weighed before. The rest are centred again when they come nearer. */
enum { CHANGES_RETIMED = 3 };

/* Ticks, at full effort. */
static const double first_think = 240000, least_think = 6000, leisurely_think = 40000;

/* A plan this much less sure than is usual for its station is worth more thought. */
static const double tolerance = 0.03;
static const double poor_chance = 0.8;

static lore *lore_of(planner *mind, uint32_t goal) {
    while (mind->by_goal.count <= goal) LIST_PUSH(&mind->by_goal, (lore){0});
    return &mind->by_goal.items[goal];
}

static double unlikeness(const errand *task, const precedent *old) {
    const struct stepper *stepper = task->on->stepper;
    const pose *a = &task->from->at.pose, *b = &old->from;
    double ahead = task->on->landing;
    return stepper_apart(stepper, a->x - b->x, a->height - b->height) +
           stepper_apart(stepper, ahead * (a->dx - b->dx), ahead * (a->dy - b->dy)) +
           (task->from->tick && task->from->held != old->moves.steps.items[0].held) * 4.0 +
           (a->mode != b->mode) * 2.0 + (a->room != b->room) * 100.0 + 4 * (1 - old->moves.chance);
}

/* The likest precedent that is less alike than `*after`, which is moved on. NULL if none is. */
static const precedent *next_likest(const errand *task, const lore *known, double *after) {
    const precedent *found = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < known->precedents.count; i++) {
        double apart = unlikeness(task, &known->precedents.items[i]);
        if (apart > *after && apart <= least) least = apart, found = &known->precedents.items[i];
    }
    *after = least;
    return found;
}

static bool will_do(const lore *known, const plan *best) {
    return known->thinks && best->worth > 0 && best->chance >= known->usual_chance - tolerance;
}

/* Tries `old` with one step longer and shorter by turns, until it arrives. */
static bool retime(const errand *task, const plan *old, size_t index, uint32_t stride,
                   uint32_t most, plan *best) {
    plan moves = {0};
    bool found = false;
    for (uint32_t turn = 1; !found && turn / 2 * stride <= most; turn++) {
        uint32_t by = turn / 2 * stride, ticks = old->steps.items[index].ticks;
        if (turn % 2 && by >= ticks) continue;
        plan_copy(&moves, old);
        moves.steps.items[index].ticks = turn % 2 ? ticks - by : ticks + by;
        found = plan_weigh(task, &moves, CHANGES_RETIMED, best->worth) || moves.chance > 0;
        if (moves.worth > best->worth) plan_copy(best, &moves);
    }
    LIST_FREE(&moves.steps);
    return found;
}

static void adapt(const errand *task, const plan *old, plan *best) {
    uint32_t second = task->on->second;
    retime(task, old, 0, second / 20 + 1, old->steps.count > 1 ? second / 3 : 0, best);
}

/* A plan that waits for something that moves fails at another time, until the wait is refitted. */
static void refit_wait(const errand *task, const plan *old, plan *best) {
    uint32_t second = task->on->second;
    for (size_t i = 0; i + 1 < old->steps.count; i++)
        if (!old->steps.items[i].held) {
            retime(task, old, i, second / 6 + 1, 10 * second, best);
            return;
        }
}

static const plan *recall(const errand *task, const lore *known, plan *best) {
    const plan *likest[PRECEDENTS_TRIED] = {0};
    double after = -1;
    for (size_t i = 0; i < PRECEDENTS_TRIED && !will_do(known, best); i++) {
        const precedent *old = next_likest(task, known, &after);
        if (!old) break;
        likest[i] = &old->moves;
        adapt(task, likest[i], best);
    }
    for (size_t i = 0; i < 2 && likest[i] && !will_do(known, best); i++)
        refit_wait(task, likest[i], best);
    return likest[0];
}

static void remember(lore *known, const errand *task, const plan *moves) {
    if (known->precedents.count == MOST_PRECEDENTS) return;
    precedent made = {.from = task->from->at.pose};
    plan_copy(&made.moves, moves);
    LIST_PUSH(&known->precedents, made);
}

/* A poor plan may be a rut, and every run will rest on it, so another is made from nothing. */
static void think_again(const errand *task, uint64_t ticks, plan *best) {
    plan rival = {0};
    invent(task, NULL, ticks, &rival);
    if (rival.worth > best->worth) plan_copy(best, &rival);
    if (best->chance < poor_chance) invent(task, NULL, ticks, best);
    LIST_FREE(&rival.steps);
}

static void think(planner *mind, const errand *task, const plan *hint, bool at_leisure,
                  plan *best) {
    lore *known = lore_of(mind, task->goal);
    double times = known->thinks + 1.0;
    /* Few runs share a detour, so it is not worth a long think. */
    bool is_detour = task->on->way.stations.items[task->goal].first != 0;
    double ticks = (is_detour ? leisurely_think : first_think) / (times * times);
    ticks = fmax(ticks, at_leisure ? leisurely_think : least_think);
    invent(task, hint, (uint64_t)(ticks * mind->effort), best);
    if (!known->thinks && !is_detour && best->worth > 0 && best->chance < poor_chance)
        think_again(task, (uint64_t)(ticks * mind->effort), best);
    if (best->worth > 0) {
        double weight = known->precedents.count ? 0.2 : 1;
        known->usual_chance += weight * (best->chance - known->usual_chance);
    }
    known->thinks++;
}

bool planner_solve(planner *mind, const errand *task, bool at_leisure, plan *moves) {
    lore *known = lore_of(mind, task->goal);
    plan best = {0};
    if (moves->steps.count) adapt(task, moves, &best);
    bool is_new = !will_do(known, &best);
    bool is_fresh = !known->thinks || target_ticks(task->on->stepper->target) < mind->tires_at;
    const plan *hint = is_fresh || best.worth == 0 ? recall(task, known, &best) : NULL;
    if (is_fresh && !will_do(known, &best))
        think(mind, task, moves->steps.count ? moves : hint, at_leisure, &best);
    if (is_new && best.worth > 0) remember(known, task, &best);
    LIST_FREE(&moves->steps);
    *moves = best;
    return best.worth > 0;
}

void planner_free(planner *mind) {
    for (size_t i = 0; i < mind->by_goal.count; i++) {
        lore *known = &mind->by_goal.items[i];
        for (size_t j = 0; j < known->precedents.count; j++)
            LIST_FREE(&known->precedents.items[j].moves.steps);
        LIST_FREE(&known->precedents);
    }
    LIST_FREE(&mind->by_goal);
}
