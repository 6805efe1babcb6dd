#include "base/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void doubles_sort(double *values, size_t count) {
    if (count) qsort(values, count, sizeof *values, ascending);
}

double doubles_median(double *values, size_t count) {
    doubles_sort(values, count);
    size_t below = (count - 1) / 2, above = count / 2;
    return count ? (values[below] + values[above]) / 2 : NAN;
}

rate_interval wilson_interval(size_t successes, size_t trials) {
    const double z = 1.959964; /* standard deviations that hold 95% */
    double n = (double)trials, wins = (double)successes;
    double spread = trials ? z * sqrt(wins * (n - wins) / n + z * z / 4) : 0;
    return (rate_interval){successes ? (wins + z * z / 2 - spread) / (n + z * z) : 0,
                           successes < trials ? (wins + z * z / 2 + spread) / (n + z * z) : 1};
}
