/* The rules' observer of the coverage run. It holds every tick against them, keeps the earliest
 * violation of each, and shrinks those for its report.
 *
 * Whatever follows a NaN, a broken invariant or an escape from the bounds is put down to that, and
 * is not reported: the monitor marks such a state as tainted, and later ones inherit the mark. */
#pragma once

#include "checks/rules/violation.h"
#include "search/coverage.h"

typedef struct extremes {
    bool has_bounds;
    uint32_t air_ticks; /* of the longest flight */
    double air_distance;
} extremes;

/* Its findings are the extremes that it saw, and then each violation: rule, topic and route. */
extern const coverage_observer rule_monitor;
