/* A walker that maps what it sees. Every rung of the ladder ticks through the one survey, so what
 * any of them finds is a starting point for all. */
#ifndef SEARCH_SURVEY_H
#define SEARCH_SURVEY_H

#include "search/atlas.h"
#include "search/facts.h"
#include "search/graph.h"
#include "search/walker.h"

typedef struct survey {
    walker walk;
    atlas map;
    facts facts;
    state_graph *graph;      /* optional: gains the states and edges of a proof */
    uint32_t longest_flight; /* ticks */

    /* Some games let the player fall for ever. Once that has been seen, nothing is mapped that is
     * `void_depth` player heights below the lowest ground. */
    double lowest_ground, void_depth;
    table soundings; /* column -> falls from it that were followed for longer */
    bool has_void, left_bounds;
} survey;

typedef enum step_result {
    STEP_ENDED, /* the run did, or the walker halted */
    STEP_LOST,  /* play goes on, but in the void or far outside the bounds */
    STEP_MAPPED
} step_result;

void survey_open(survey *land, host *running, const walk_options *options);
void survey_close(survey *land);

step_result survey_step(survey *land, uint32_t held);
void survey_return(survey *land, const mark *to);

/* Plays `route` from the walker's start, for as long as the run lasts. */
void survey_follow(survey *land, const inputs *route);

/* The second half of survey_step: maps the state that walker_step has just reached. */
step_result survey_note(survey *land);

/* Maps the present state again, as after the facts have been learnt. */
void survey_remap(survey *land);

/* The costly rungs cannot afford every layer. They work in two classes: from the first state to
 * reach each spot, and from the states that hold the most facts there. */
typedef enum seed_class { SEED_PLAIN, SEED_RICH, SEED_NOT } seed_class;

seed_class survey_seed_class(const survey *land, const cell *candidate);

#endif
