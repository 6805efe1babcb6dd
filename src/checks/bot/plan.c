#include "checks/bot/plan.h"

#include <math.h>
#include <string.h>

/* For a change that is too far off to have been weighed. */
static const double assumed_chance = 0.8;

static const double cost_of_change = 0.015, cost_of_second = 0.004, gain_of_station = 0.03;

/* Bouncing along a ledge with jump held, so that the last bounce falls on the edge, takes a
 * foresight that people lack. It is for when nothing else works. */
static const double worth_of_bouncing = 0.05;
enum { MOST_BOUNCES = 16 }; /* that count, so that the worth stays above zero */

errand errand_make(const field *on, const stance *from, uint32_t goal, uint32_t earliest) {
    const station *all = on->way.stations.items;
    uint32_t begins = all[from->reached < goal ? from->reached : goal - 1].moment;
    uint32_t still = 0, run = 0, longest = 0;
    for (uint32_t i = begins + 1; i <= all[goal].moment; i++) {
        const moment *at = &on->way.moments.items[i];
        run = at->held == at[-1].held ? run + 1 : 0;
        if (run > longest) longest = run;
        if (at->pose.still > still) still = at->pose.still;
    }
    return (errand){.on = on,
                    .from = from,
                    .goal = goal,
                    .earliest = earliest,
                    .patience = longest + 4 * on->second,
                    .stillness = still + on->second / 4 + 1};
}

void plan_add(plan *moves, uint32_t held, uint32_t ticks) {
    if (moves->steps.count && LIST_LAST(&moves->steps).held == held) {
        LIST_LAST(&moves->steps).ticks += ticks;
    } else if (ticks) {
        LIST_PUSH(&moves->steps, (plan_step){.held = held, .ticks = ticks});
    }
}

void plan_copy(plan *moves, const plan *source) {
    plan copy = *source;
    copy.steps = moves->steps;
    copy.steps.count = 0;
    for (size_t i = 0; i < source->steps.count; i++) LIST_PUSH(&copy.steps, source->steps.items[i]);
    *moves = copy;
}

/* Only at the level's start may a plan begin with other buttons than those that are held. */
static void tidy(const errand *task, plan *moves) {
    plan_step *steps = moves->steps.items;
    if (task->from->tick) steps[0].held = task->from->held;
    if (steps[0].ticks < task->earliest) steps[0].ticks = task->earliest;
    size_t count = 1;
    for (size_t i = 1; i < moves->steps.count; i++) {
        if (steps[i].held == steps[count - 1].held) {
            steps[count - 1].ticks += steps[i].ticks;
        } else if (steps[i].ticks || i + 1 == moves->steps.count) {
            steps[count++] = steps[i];
        }
    }
    moves->steps.count = count;
}

static bool has_arrived(const errand *task, const stance *now) {
    if (now->status == FH_WON) return true;
    if (now->reached < task->goal) return false;
    const station *place = &task->on->way.stations.items[now->reached];
    if (place->kind == STATION_GAP) return true;
    if (now->status != FH_PLAYING) return false;
    if (place->kind == STATION_AIR)
        return now->settled >= task->on->second / 2 || now->grounded > task->on->landing;
    /* Ground is no refuge if the player runs off it before a slip could be seen and mended. */
    const field *on = task->on;
    uint32_t to_see = on->reaction < on->second / 2 ? on->reaction : on->second / 2;
    if (now->tick - now->changed_at < to_see + on->landing) return false;
    return now->grounded > task->on->landing && station_holds(place, &task->on->stepper->now);
}

/* Plays on from `done` ticks into step `*index`, which is left at the step that arrived. */
static bool play(const errand *task, stance *now, const plan *moves, size_t *index, uint32_t done) {
    const field *on = task->on;
    for (;; ++*index, done = 0) {
        const plan_step *step = &moves->steps.items[*index];
        bool is_last = *index + 1 == moves->steps.count;
        uint32_t ticks = is_last ? task->patience : step->ticks;
        if (is_last && !*index) ticks += task->earliest;
        if (!stance_change(on, now, step->held)) return has_arrived(task, now);
        for (; done < ticks; done++) {
            bool goes_on = stance_hold(on, now, 1);
            if (has_arrived(task, now)) return true;
            if (!goes_on) return false;
            if (is_last && done > task->stillness && on->stepper->now.still > task->stillness)
                return false;
        }
        if (is_last) return false;
    }
}

/* One change of a plan, and a stance shortly before it. */
typedef struct change {
    const errand *task;
    plan *moves;
    size_t index; /* of the step that it ends */
    stance before;
    uint32_t done; /* ticks of that step */
} change;

static bool arrives(const change *one) {
    stance now = stance_resume(one->task->on, &one->before);
    size_t index = one->index;
    return play(one->task, &now, one->moves, &index, one->done);
}

/* The step by whose end the bot has seen a slip in this change, or NULL if there is none. */
static plan_step *step_that_corrects(const change *one) {
    uint32_t ticks = 0;
    for (size_t i = one->index + 1; i + 1 < one->moves->steps.count; i++) {
        ticks += one->moves->steps.items[i].ticks;
        if (ticks >= one->task->on->reaction) return &one->moves->steps.items[i];
    }
    return NULL;
}

/* Whether the plan survives this change coming `by` ticks late, as it is or with the slip made up
 * for later. With `keep`, a plan that does stays so. */
static bool survives(const change *one, int by, bool keep) {
    plan_step *step = &one->moves->steps.items[one->index], *later = step_that_corrects(one);
    if ((int64_t)step->ticks + by <= one->done) return false;
    step->ticks += (uint32_t)by;
    bool ok = arrives(one);
    if (!ok && later && (int64_t)later->ticks > by) {
        later->ticks -= (uint32_t)by;
        ok = arrives(one);
        if (!ok || !keep) later->ticks += (uint32_t)by;
    }
    if (!ok || !keep) step->ticks -= (uint32_t)by;
    return ok;
}

/* A bot with no error still keeps a tick or two in hand. */
static double planning_sigma(const field *on) {
    return fmax(on->sigma, 0.4);
}

/* A margin that is as good as any wider one. */
static int ample(const field *on) {
    return (int)ceil(3 * planning_sigma(on));
}

/* How far the change can move in a direction, from `known` up to `most` ticks. */
static int room(const change *one, int direction, int known, int most) {
    int stride = (ample(one->task->on) + 2) / 3, fails = 0;
    while (known < most && !fails) {
        int next = known + stride < most ? known + stride : most;
        *(survives(one, direction * next, false) ? &known : &fails) = next;
    }
    while (fails - known > 1) {
        int next = (known + fails) / 2;
        *(survives(one, direction * next, false) ? &known : &fails) = next;
    }
    return known;
}

/* Returns the chance of hitting the window. */
static double centre(const change *one) {
    int enough = ample(one->task->on);
    int early = room(one, -1, 0, enough), late = room(one, 1, 0, 2 * enough - early);
    if (early == enough && late < enough) early = room(one, -1, early, 2 * enough - late);
    plan_step *step = &one->moves->steps.items[one->index];
    double middle = (late - early) / 2.0;
    if (!one->index) middle = fmax(middle, (double)one->task->earliest - step->ticks);
    int by = (int)middle;
    if (by && !survives(one, by, true)) middle = by = 0;
    step->lean = (float)(middle - by);
    double sigma = planning_sigma(one->task->on);
    return 1 - normal_tail((early + 0.5 + middle) / sigma) -
           normal_tail((late + 0.5 - middle) / sigma);
}

/* Plays the whole plan, cuts it where it arrives, and gives it the worth of a sure thing. */
static bool rehearse(const errand *task, plan *moves) {
    stance now = stance_resume(task->on, task->from);
    now.hop_began = UINT32_MAX;
    size_t index = 0;
    if (!play(task, &now, moves, &index, 0)) return false;
    moves->hops = now.idle_hops != task->from->idle_hops;
    moves->hop_began = now.hop_began;
    if (task->committed && now.hop_began < task->from->tick + task->earliest) return false;
    moves->steps.count = index + 1;
    moves->ticks = now.tick - task->from->tick;
    const station *all = task->on->way.stations.items;
    moves->reached = now.status == FH_WON ? all[now.reached].last : now.reached;
    moves->ends_run = moves->reached == all[now.reached].last;
    double cost = cost_of_change * (double)(index + now.idle_hops - task->from->idle_hops) +
                  cost_of_second * (double)moves->ticks / (double)task->on->second;
    moves->worth = (1 + gain_of_station * (moves->reached - task->goal)) / (1 + cost);
    for (uint32_t i = task->from->bounces;
         i < now.bounces && i - task->from->bounces < MOST_BOUNCES; i++)
        moves->worth *= worth_of_bouncing;
    return true;
}

static double centre_all(const errand *task, plan *moves, size_t changes, double least) {
    const field *on = task->on;
    change one = {.task = task, .moves = moves};
    stance now = stance_resume(on, task->from);
    uint32_t reach = 2 * (uint32_t)ample(on) + 1;
    double chance = 1;
    for (; one.index + 1 < moves->steps.count && one.index < changes; one.index++) {
        plan_step *step = &moves->steps.items[one.index];
        one.done = step->ticks > reach ? step->ticks - reach : 0;
        if (!stance_change(on, &now, step->held) || !stance_hold(on, &now, one.done)) break;
        stance_keep(on, &one.before, &now);
        step->chance = (float)centre(&one);
        chance *= step->chance;
        if (chance <= least) break;
        now = stance_resume(on, &one.before);
        stance_hold(on, &now, step->ticks - one.done);
    }
    stance_release(on, &one.before);
    for (size_t i = changes; i < moves->steps.count - 1; i++)
        chance *= moves->steps.items[i].chance > 0 ? moves->steps.items[i].chance : assumed_chance;
    return fmax(chance, 1e-200);
}

bool plan_try(const errand *task, plan *moves) {
    tidy(task, moves);
    return rehearse(task, moves);
}

bool plan_weigh(const errand *task, plan *moves, size_t changes, double to_beat) {
    bool ok = plan_try(task, moves) && moves->worth > to_beat;
    moves->chance = ok ? centre_all(task, moves, changes, to_beat / moves->worth) : 0;
    ok = ok && moves->chance * moves->worth > to_beat &&
         (moves->steps.count == 1 || rehearse(task, moves));
    moves->worth = ok ? moves->worth * moves->chance : 0;
    return moves->worth > to_beat;
}
