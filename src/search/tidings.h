/* What one survey has found, in a form that another can map too: the inputs that lead to its new
 * and much improved cells. Inputs mean the same in any process and in any kind of game. Routes
 * share their beginnings, so the hearer keeps states along them and plays little more than the
 * ends. */
#ifndef SEARCH_TIDINGS_H
#define SEARCH_TIDINGS_H

#include "base/wire.h"
#include "search/survey.h"

/* A cell, as it was when both surveys last knew of it. */
typedef struct told_cell {
    double resource;
    uint32_t depth;
    uint16_t facts;
    bool due; /* it is yet to be told */
} told_cell;

typedef struct tidings {
    LIST(told_cell) cells;
    table numbers; /* a route's beginning -> its place in `waypoints` */
    LIST(mark) waypoints;
} tidings;

/* Takes all that `land` holds now as known to both. */
void tidings_open(tidings *self, const survey *land);
void tidings_close(tidings *self, survey *land);

/* Whether there is anything to tell. */
bool tidings_are_due(tidings *self, const survey *land);

/* Appends what is new, or a good part of it. */
void tidings_tell(tidings *self, survey *land, text *out);

/* Maps what the other survey told, which must be the rest of `in`. Anything that `land` has found
 * since the last tidings_tell is never told. */
void tidings_hear(tidings *self, survey *land, wire *in);

size_t tidings_bytes(const tidings *self);

#endif
