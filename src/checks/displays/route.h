/* The level's route, and how it goes on a steady display with a frame for each tick. Probes along
 * the route get to their places on that display, and are compared with it. */
#pragma once

#include "checks/displays/runner.h"

/* Empty when zeroed. Release it with route_survey_free. */
typedef struct route_survey {
    inputs script;  /* it need not win; empty if there is none */
    trace ticked;   /* of that; this and the rest are empty if the budget is too small for them */
    inputs framed;  /* the script, after as many idle ticks as the loop takes to start */
    uint32_t delay; /* their number */
    double hz;
    trace steady;   /* of `framed`, at that rate */
    uint32_t parts; /* the tick in which a multiple of that rate first gives another view, or 0 */
} route_survey;

void route_survey_make(display_runner *runner, route_survey *out);
void route_survey_free(route_survey *route);

static inline bool trace_wins(const trace *run) {
    return run->samples.count && LIST_LAST(&run->samples).view.status == FH_WON;
}
