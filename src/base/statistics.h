/* Statistics of a sample. No value may be NaN. */
#pragma once

#include <stddef.h>

void doubles_sort(double *values, size_t count);

/* Sorts them too. NaN if there are none. */
double doubles_median(double *values, size_t count);

typedef struct rate_interval {
    double low, high;
} rate_interval;

/* Wilson's 95% interval for the rate of success. With no trials, it is from 0 to 1. */
rate_interval wilson_interval(size_t successes, size_t trials);
