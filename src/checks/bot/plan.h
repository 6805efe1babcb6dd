/* A plan: what to hold and for how long, until the player is safe at a later waypoint.
 *
 * Each change of buttons has a window, the ticks on which it could be made with the plan still
 * arriving. Scoring a plan moves every change to the middle of its window, and multiplies the
 * chances that a bot with this timing error hits them. */
#pragma once

#include "checks/bot/player.h"

typedef struct plan_step {
    uint32_t held;
    uint32_t ticks; /* the last step lasts until the plan arrives */
    float offset;   /* from there to the exact middle of the window */
    float chance;   /* of hitting it; 0: not yet known */
} plan_step;

/* Empty when zeroed. Release it with LIST_FREE(&steps). */
typedef struct plan {
    LIST(plan_step) steps;

    /* Set by plan_score. */
    uint32_t ticks, reached;
    bool ends_run;
    uint32_t hop_began; /* the tick of the run on which its first hop begins, or NO_HOP */
    double chance;
    double score; /* the chance, less a little for each change, hop and second; 0: no plan */
} plan;

#define NO_HOP UINT32_MAX

/* What a plan is for. */
typedef struct subgoal {
    const player *bot;
    const player_state *from; /* saved */
    uint32_t waypoint;        /* the least that will do */
    uint32_t first, last;     /* the ticks of the course that lead there */
    uint32_t earliest;        /* no change can be aimed at fewer ticks than this */
    uint32_t patience;        /* the longest that the last step lasts */
    uint32_t stillness;       /* or that the player stands still in it */
    bool committed;           /* a jump that has begun by `earliest` may not be called off */
} subgoal;

subgoal subgoal_make(const player *bot, const player_state *from, uint32_t index,
                     uint32_t earliest);

/* How unlike two poses are in place, speed and room, in player sizes. */
double subgoal_distance(const subgoal *goal, const pose *at, const pose *other);

/* Appends a step, or lengthens the last if that holds the same. */
void plan_add(plan *moves, uint32_t held, uint32_t ticks);
void plan_copy(plan *moves, const plan *source);

/* Makes `moves` fit the subgoal, and cuts it where it arrives. False if it does not. */
bool plan_try(const subgoal *goal, plan *moves);

/* The same, and then centres the first `changes`; the later ones keep the chances that they had.
 * If it scores more than `best`, it is copied there. */
void plan_score(const subgoal *goal, plan *moves, size_t changes, plan *best);

/* Spends about `ticks` on replacing `best`, which may be no plan, with a better one. `hint`, which
 * may be NULL, is a plan that arrived from somewhere like this. */
void plan_optimize(const subgoal *goal, const plan *hint, uint64_t ticks, plan *best);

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
