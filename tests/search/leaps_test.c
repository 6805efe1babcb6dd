/* At an engine's costs a stall is too short to find a long combination by chance.
 * `test_search_leaps SEEDS` tries more seeds. */
#include <stdlib.h>

#include "base/text.h"
#include "support/cli.h"

static unsigned seeds = 4;

static void assert_finished(const char *game, const char *level) {
    for (unsigned seed = 1; seed <= seeds; seed++) {
        const cli_run *run = FOOTHOLD_QUICK_ENGINE("check", game, "--only", "reach", "--seed",
                                                   scratch_keep(string_format("%u", seed)));
        const json_t *result = assert_result(run, "reach", level, "pass", "finished");
        print_message("seed %u: %.0fk ticks\n", seed, json_number(result, "ticks") / 1000);
    }
}

static void a_double_jump_at_full_stretch_is_found(void **state) {
    (void)state;
    assert_finished(TEST_GAME("perch"), "perch");
}

static void late_double_jumps_are_found(void **state) {
    (void)state;
    assert_finished(TEST_GAME("stones"), "stones");
}

static void a_perch_beyond_it_is_blocked(void **state) {
    (void)state;
    assert_result(
        FOOTHOLD_QUICK_ENGINE("check", TEST_GAME("perch"), "--only", "reach", "--set", "RISE=210"),
        "reach", "perch", "fail", "blocked");
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_double_jump_at_full_stretch_is_found),
                                       cmocka_unit_test(late_double_jumps_are_found),
                                       cmocka_unit_test(a_perch_beyond_it_is_blocked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
