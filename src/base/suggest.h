/* What a mistyped name probably meant. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* The name nearest to `typed`, or NULL if none is near. */
const char *suggest_nearest(const char *typed, const char *const *names, size_t count);

/* Fails with: unknown <what> "typed"; did you mean "nearest"? When none is near, it lists the
 * first few names instead. Always false. */
bool suggest_unknown(struct error *error, const char *what, const char *typed,
                     const char *const *names, size_t count);
