/* Order statistics of a sample. No value may be NaN. */
#pragma once

#include <stddef.h>

void doubles_sort(double *values, size_t count);

/* Sorts them too. NaN if there are none. */
double doubles_median(double *values, size_t count);
