#include "checks/bot/plan.h"

#include <math.h>

subgoal subgoal_make(const player *bot, const player_state *from, uint32_t index,
                     uint32_t earliest) {
    const waypoint *all = bot->path.waypoints.items;
    uint32_t first = all[from->reached < index ? from->reached : index - 1].tick;
    uint32_t still = 0, run = 0, longest = 0;
    for (uint32_t i = first + 1; i <= all[index].tick; i++) {
        const route_tick *at = &bot->path.ticks.items[i];
        run = at->held == at[-1].held ? run + 1 : 0;
        if (run > longest) longest = run;
        if (at->pose.still > still) still = at->pose.still;
    }
    return (subgoal){.bot = bot,
                     .from = from,
                     .waypoint = index,
                     .first = first,
                     .last = all[index].tick,
                     .earliest = earliest,
                     .patience = longest + 4 * bot->second,
                     .stillness = still + bot->second / 4 + 1};
}

double subgoal_distance(const subgoal *goal, const pose *at, const pose *other) {
    const struct stepper *stepper = goal->bot->stepper;
    double ahead = goal->bot->landing;
    return stepper_apart(stepper, at->x - other->x, at->height - other->height) +
           stepper_apart(stepper, ahead * (at->dx - other->dx), ahead * (at->dy - other->dy)) +
           (at->room != other->room) * other_room_distance;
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

static bool has_arrived(const subgoal *goal, const player_state *now) {
    if (now->status == FH_WON) return true;
    if (now->reached < goal->waypoint) return false;
    const player *bot = goal->bot;
    const waypoint *point = &bot->path.waypoints.items[now->reached];
    if (point->kind == WAYPOINT_GAP) return true;
    if (now->status != FH_PLAYING) return false;
    bool landed = now->grounded > bot->landing;
    if (point->kind == WAYPOINT_AIR) return landed || now->since_reached >= bot->second / 2;
    /* Ground is not safe if the player runs off it before a slip could be seen and corrected. */
    uint32_t to_see = bot->reaction < bot->second / 2 ? bot->reaction : bot->second / 2;
    return landed && now->tick - now->changed_at >= to_see + bot->landing &&
           waypoint_contains(point, &bot->stepper->now);
}

/* Plays on from `done` ticks into step `*index`, which is left at the step that arrived. */
static bool play(const subgoal *goal, player_state *now, const plan *moves, size_t *index,
                 uint32_t done) {
    for (;; ++*index, done = 0) {
        const plan_step *step = &moves->steps.items[*index];
        bool is_last = *index + 1 == moves->steps.count;
        uint32_t ticks = is_last ? goal->patience : step->ticks;
        if (is_last && !*index) ticks += goal->earliest;
        if (!player_change(goal->bot, now, step->held)) return has_arrived(goal, now);
        for (; done < ticks; done++) {
            bool goes_on = player_hold(goal->bot, now, 1);
            if (has_arrived(goal, now)) return true;
            bool stalled =
                done > goal->stillness && goal->bot->stepper->now.still > goal->stillness;
            if (!goes_on || (is_last && stalled)) return false;
        }
        if (is_last) return false;
    }
}

/* One change of a plan, and a state shortly before it. */
typedef struct change {
    const subgoal *goal;
    plan *moves;
    size_t index; /* of the step that it ends */
    player_state before;
    uint32_t done; /* ticks of that step */
    double sigma;
    int ample; /* a margin, in ticks, that is as good as any wider one */
} change;

static bool arrives(const change *one) {
    player_state now = player_restore(one->goal->bot, &one->before);
    size_t index = one->index;
    return play(one->goal, &now, one->moves, &index, one->done);
}

/* Whether the plan survives this change coming `by` ticks late: as it is, or with the time made up
 * in the step during which the bot sees the slip. With `keep`, a plan that does stays so. */
static bool survives(const change *one, int by, bool keep) {
    plan_step *step = &one->moves->steps.items[one->index], *later = step + 1;
    const plan_step *last = &LIST_LAST(&one->moves->steps);
    if ((int64_t)step->ticks + by <= one->done) return false;
    for (uint32_t ticks = 0; later < last && ticks + later->ticks < one->goal->bot->reaction;)
        ticks += later++->ticks;
    step->ticks += (uint32_t)by;
    bool ok = arrives(one);
    if (!ok && later < last && (int64_t)later->ticks > by) {
        later->ticks -= (uint32_t)by;
        ok = arrives(one);
        if (!ok || !keep) later->ticks += (uint32_t)by;
    }
    if (!ok || !keep) step->ticks -= (uint32_t)by;
    return ok;
}

/* How far the change can move in a direction, from `known` up to `most` ticks. It goes out a sigma
 * at a time, and bisects after the first failure. */
static int margin(const change *one, int direction, int known, int most) {
    int stride = (one->ample + 2) / 3, fails = 0;
    while (fails ? fails - known > 1 : known < most) {
        int next = fails ? (known + fails) / 2 : known + stride < most ? known + stride : most;
        *(survives(one, direction * next, false) ? &known : &fails) = next;
    }
    return known;
}

/* Moves the change to the middle of its window, and returns the chance of hitting that. */
static double centre(const change *one) {
    int ample = one->ample;
    int early = margin(one, -1, 0, ample), late = margin(one, 1, 0, 2 * ample - early);
    if (early == ample && late < ample) early = margin(one, -1, early, 2 * ample - late);
    plan_step *step = &one->moves->steps.items[one->index];
    double middle = (late - early) / 2.0;
    if (!one->index) middle = fmax(middle, (double)one->goal->earliest - step->ticks);
    int by = (int)middle;
    if (by && !survives(one, by, true)) middle = by = 0;
    step->offset = (float)(middle - by);
    return 1 - normal_tail((early + 0.5 + middle) / one->sigma) -
           normal_tail((late + 0.5 - middle) / one->sigma);
}

/* Returns the plan's chance, and gives up once that is no more than `least`. */
static double centre_all(const subgoal *goal, plan *moves, size_t changes, double least) {
    const player *bot = goal->bot;
    change one = {.goal = goal, .moves = moves, .sigma = fmax(bot->sigma, least_sigma)};
    one.ample = (int)ceil(3 * one.sigma);
    player_state now = player_restore(bot, goal->from);
    uint32_t widest = 2 * (uint32_t)one.ample + 1;
    double chance = 1;
    for (; one.index + 1 < moves->steps.count && one.index < changes; one.index++) {
        plan_step *step = &moves->steps.items[one.index];
        one.done = step->ticks > widest ? step->ticks - widest : 0;
        if (!player_change(bot, &now, step->held) || !player_hold(bot, &now, one.done)) break;
        player_save(bot, &one.before, &now);
        step->chance = (float)centre(&one);
        chance *= step->chance;
        if (chance <= least) break;
        now = player_restore(bot, &one.before);
        player_hold(bot, &now, step->ticks - one.done);
    }
    stepper_release(bot->stepper, &one.before.at);
    const plan_step *steps = moves->steps.items;
    for (size_t i = changes; i + 1 < moves->steps.count; i++)
        chance *= steps[i].chance > 0 ? steps[i].chance : unmeasured_chance;
    return fmax(chance, 1e-200); /* zero would mean that there is no plan */
}

/* Plays the whole plan, cuts it where it arrives, and scores it as if it could not fail. */
static bool simulate(const subgoal *goal, plan *moves) {
    const player_state *from = goal->from;
    player_state now = player_restore(goal->bot, from);
    now.hop_began = NO_HOP;
    size_t index = 0;
    if (!play(goal, &now, moves, &index, 0)) return false;
    moves->hop_began = now.hop_began;
    if (goal->committed && now.hop_began < from->tick + goal->earliest) return false;
    uint32_t last = goal->bot->path.waypoints.items[now.reached].last;
    moves->steps.count = index + 1;
    moves->ticks = now.tick - from->tick;
    moves->reached = now.status == FH_WON ? last : now.reached;
    moves->ends_run = moves->reached == last;
    double cost = cost_per_change * (double)(index + now.hops - from->hops) +
                  cost_per_second * (double)moves->ticks / (double)goal->bot->second;
    moves->score = (1 + gain_per_waypoint * (moves->reached - goal->waypoint)) / (1 + cost);
    for (uint32_t i = 0; i < now.bounces - from->bounces && i < MOST_BOUNCES; i++)
        moves->score *= bounce_factor;
    return true;
}

bool plan_try(const subgoal *goal, plan *moves) {
    plan_step *steps = moves->steps.items;
    /* Only at the level's start may a plan begin with other buttons than those that are held. */
    if (goal->from->tick) steps[0].held = goal->from->held;
    if (steps[0].ticks < goal->earliest) steps[0].ticks = goal->earliest;
    size_t count = 1;
    for (size_t i = 1; i < moves->steps.count; i++) {
        if (steps[i].held == steps[count - 1].held) {
            steps[count - 1].ticks += steps[i].ticks;
        } else if (steps[i].ticks || i + 1 == moves->steps.count) {
            steps[count++] = steps[i];
        }
    }
    moves->steps.count = count;
    return simulate(goal, moves);
}

void plan_score(const subgoal *goal, plan *moves, size_t changes, plan *best) {
    bool ok = plan_try(goal, moves) && moves->score > best->score;
    moves->chance = ok ? centre_all(goal, moves, changes, best->score / moves->score) : 0;
    ok = ok && moves->chance * moves->score > best->score &&
         (moves->steps.count == 1 || simulate(goal, moves));
    moves->score = ok ? moves->score * moves->chance : 0;
    if (moves->score > best->score) plan_copy(best, moves);
}
