/* The last thing that a search tries: name the gap, and attack it alone. */
#ifndef SEARCH_ATTEMPT_H
#define SEARCH_ATTEMPT_H

#include "search/ledge.h"

/* Fills in `*named`, and replaces `best` with the attempt that came nearest to crossing. The attack
 * may find new ground, or the walker's quest. */
void attempt_the_gap(survey *land, const replay *old_route, gap *named, inputs *best);

#endif
