/* cmocka with the headers that it needs, and the assertions that it lacks. */
#ifndef SUPPORT_TEST_H
#define SUPPORT_TEST_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define assert_contains(whole, part) check_contains((whole), (part), __FILE__, __LINE__)
#define assert_near(got, want, within) check_near((got), (want), (within), __FILE__, __LINE__)

/* Whether to try fewer seeds and levels: in `./dev test` without --all, and under sanitizers. */
static inline bool run_is_brief(void) {
    return SANITIZED || getenv("FOOTHOLD_BRIEF_TESTS");
}

/* For a long test whose code the shorter ones beside it also run. */
static inline void skip_when_brief(void) {
    if (run_is_brief()) skip();
}

static inline void check_contains(const char *whole, const char *part, const char *file, int line) {
    if (whole && strstr(whole, part)) return;
    print_error("\"%s\" is not in:\n%s\n", part, whole ? whole : "(null)");
    _fail(file, line);
}

static inline void check_near(double got, double want, double within, const char *file, int line) {
    if (fabs(got - want) <= within) return;
    print_error("%.17g is not within %g of %.17g\n", got, within, want);
    _fail(file, line);
}

#endif
