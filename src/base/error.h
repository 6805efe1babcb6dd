/* Why a call failed, in words for the user. A function that takes an `error` returns false and
 * fills it in, or returns true and leaves it alone. */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

struct error {
    char message[2048];
};

/* Sets the message. The arguments may include the old message. */
PRINTF_LIKE(2) void error_set(struct error *error, const char *format, ...);

/* Sets the message and is false, so that a failure is `return FAIL(error, ...)`. */
#define FAIL(error, ...) (error_set((error), __VA_ARGS__), false)
