/* The last thing that a search tries: name the gap, and hill climb on it alone. */
#pragma once

#include "search/gap/ledge.h"

/* Fills in `*named`, and replaces `best` with the attempt that came nearest to crossing. The climb
 * may find new ground, or the stepper's goal. */
void attempt_the_gap(struct explorer *explorer, const replay *old_route, gap *named, inputs *best);
