/* A plan: what to hold and for how long, until the player is safe at a later station.
 *
 * Each change of buttons has a window, the ticks on which it could be made with the plan still
 * arriving. Weighing a plan moves every change to the middle of its window, and multiplies the
 * chances that a bot with this timing error hits them. */
#ifndef CHECKS_BOT_PLAN_H
#define CHECKS_BOT_PLAN_H

#include "checks/bot/stance.h"

typedef struct plan_step {
    uint32_t held;
    uint32_t ticks; /* the last step lasts until the plan arrives */
    float lean;     /* from there to the exact middle of the window */
    float chance;   /* of hitting it; 0: not yet known */
} plan_step;

/* Empty when zeroed. Release it with LIST_FREE(&steps). */
typedef struct plan {
    LIST(plan_step) steps;

    /* Set by plan_weigh. */
    uint32_t ticks, reached;
    bool ends_run;
    bool hops;          /* it has a jump that comes down on the ledge that it left */
    uint32_t hop_began; /* the tick of the run on which the first hop begins, or UINT32_MAX */
    double chance;
    double worth; /* the chance, less a little for each change, hop and second; 0: no plan */
} plan;

/* What a plan is for. */
typedef struct errand {
    const field *on;
    const stance *from; /* kept */
    uint32_t goal;      /* the least station that will do */
    uint32_t earliest;  /* no change can be aimed at fewer ticks than this */
    uint32_t patience;  /* the longest that the last step lasts */
    uint32_t stillness; /* or that the player stands still in it */
    bool committed;     /* a jump that has begun by `earliest` may not be called off */
} errand;

errand errand_make(const field *on, const stance *from, uint32_t goal, uint32_t earliest);

/* Appends a step, or lengthens the last if that holds the same. */
void plan_add(plan *moves, uint32_t held, uint32_t ticks);
void plan_copy(plan *moves, const plan *source);

/* Makes `moves` fit the errand, and cuts it where it arrives. False if it does not. */
bool plan_try(const errand *task, plan *moves);

/* The same, and then centres the first `changes`; the later ones keep the chances that they had.
 * False also if it is plainly worth no more than `to_beat`. */
bool plan_weigh(const errand *task, plan *moves, size_t changes, double to_beat);

#endif
