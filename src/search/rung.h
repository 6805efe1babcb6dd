/* One way of looking for new ground. The ladder gives each rung turns until none has work left. */
#ifndef SEARCH_RUNG_H
#define SEARCH_RUNG_H

#include "base/text.h"
#include "search/survey.h"

typedef enum turn {
    TURN_IDLE, /* nothing to do, until another rung finds something */
    TURN_WORKED,
    TURN_EXHAUSTED /* every state has been visited */
} turn;

/* A hard level is searched in two lanes; see search/team.h. */
typedef enum which_lane { LANE_ONLY, LANE_FIRST, LANE_SECOND } which_lane;

/* `work` is `size` bytes of the rung's own, zeroed at first. */
typedef struct rung {
    size_t size;

    /* Does a little: a few thousand ticks at most, where the game allows. */
    turn (*take_turn)(survey *land, void *work);

    /* Optional: memory that it holds, snapshots aside. */
    size_t (*bytes)(const void *work);

    /* Adds a line on what it tried, and so on what it may have missed. `unit` names lengths. */
    void (*describe)(const survey *land, const void *work, const char *unit, string_list *lines);

    /* Optional. */
    void (*close)(survey *land, void *work);

    /* Optional: makes ready to go over the same ground again, with other luck. */
    void (*renew)(survey *land, void *work);
} rung;

extern const rung explore_rung; /* rollouts from the least tried places */
extern const rung facts_rung;   /* learns the facts that `mode` leaves out */
extern const rung attack_rung;  /* tunes whole flights at the edge of what was reached */
extern const rung wait_rung;    /* stands on ledges while the world moves */
extern const rung refine_rung;  /* every input from every cell, on finer and finer grids */
extern const rung exhaust_rung; /* every input from every state */

/* Runs explore_rung with no ladder, until it is idle or the walker halts. */
void explore_alone(survey *land);

/* From now on, refine_rung does only this lane's sweeps. */
void refine_part(survey *land, void *memory, which_lane lane);

#endif
