/* The agent as a library, in a program that knows nothing of it. */
#include <stdlib.h>

#include "base/text.h"
#include "support/scratch.h"
#include "support/test.h"

static const char *guest_prints(const char *environment, unsigned sleep_seconds) {
    const char *path = scratch_path("printed");
    const char *command = scratch_keep(string_format(
        "%s LD_PRELOAD='%s' '%s' %u > '%s'", environment, AGENT, GUEST, sleep_seconds, path));
    assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
    return scratch_read(path);
}

static void heap_time_and_chance_follow_the_seed(void **state) {
    (void)state;
    const char *first = guest_prints("FOOTHOLD_AGENT_SEED=7", 3600);
    assert_contains(first, "began 1700000007, slept 3600");
    assert_string_equal(guest_prints("FOOTHOLD_AGENT_SEED=7", 3600), first);
    assert_memory_not_equal(guest_prints("FOOTHOLD_AGENT_SEED=8", 3600), first,
                            strcspn(first, ","));
}

static void without_a_seed_it_changes_nothing(void **state) {
    (void)state;
    assert_string_not_equal(guest_prints("", 0), guest_prints("", 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heap_time_and_chance_follow_the_seed),
        cmocka_unit_test(without_a_seed_it_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
