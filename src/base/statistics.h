/* Order statistics of a sample. No value may be NaN. */
#ifndef BASE_STATISTICS_H
#define BASE_STATISTICS_H

#include <stddef.h>

void doubles_sort(double *values, size_t count);

/* Sorts them too. NaN if there are none. */
double doubles_median(double *values, size_t count);

#endif
