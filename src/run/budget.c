#include "run/budget.h"

#include <math.h>

/* The default budget goes with the inverse square root of a tick's cost: a game that is 100 times
 * slower gets a tenth of the ticks, and so ten times as long. This is the point that fixes it. */
static const double reference_tick_ns = 100, reference_budget = 200e6;

/* Below this, a fork and a start cost less than the messages to a kept instance would. */
static const double slow_start_ns = 50e6;

uint64_t budget_default(const target_costs *costs) {
    double ticks = reference_budget * sqrt(reference_tick_ns / costs->tick);
    double step = pow(10, floor(log10(ticks)) - 1); /* two digits, since messages show it */
    return (uint64_t)(round(ticks / step) * step);
}

uint64_t budget_count(double seconds, double cost) {
    return (uint64_t)(seconds * 1e9 / cost);
}

bool budget_starts_are_slow(const target_costs *costs) {
    return costs->start >= slow_start_ns;
}
