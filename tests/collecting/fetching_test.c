/* A key or a switch that `mode` leaves out is carried to its door, at an engine's costs and in a
 * state too restless for flags. `test_fetching SEEDS` tries more seeds. */
#include <stdlib.h>

#include "base/text.h"
#include "support/cli.h"

static unsigned seeds = 1;

static const cli_run *reach(const char *level, unsigned seed, const char *setting) {
    const cli_run *run = cli_wait(
        cli_start(WORDS("check", TEST_GAME("vault"), "--only", "reach", "--level", level, "--set",
                        setting, "--seed", scratch_keep(string_format("%u", seed))),
                  QUICK_ENGINE));
    print_message("%s %s, seed %u: %.0fk ticks\n", level, setting, seed,
                  json_number(cli_result(run, "reach", level), "ticks") / 1000);
    return run;
}

static void hidden_keys_and_switches_are_carried_to_their_doors(void **state) {
    (void)state;
    for (const char *const *level = WORDS("behind", "switch", "both", "chain", "aloft", "drop");
         *level; level++)
        for (unsigned seed = 1; seed <= seeds; seed++)
            assert_result(reach(*level, seed, "KEYS=1"), "reach", *level, "pass", "finished");
}

static void a_door_with_no_key_is_blocked_at_little_more_cost(void **state) {
    (void)state;
    const cli_run *run = reach("behind", 1, "KEYS=0");
    const json_t *result = assert_result(run, "reach", "behind", "fail", "blocked");
    assert_in_range(json_number(result, "ticks"), 1, 250000);
    assert_contains(run->out, "a wall at (816, 112)");
    const char *listed = scratch_keep(json_dumps(json_object_get(result, "approximated"), 0));
    assert_contains(listed, "long runs: ");
    /* The heap's words take many values, but count nothing. */
    assert_contains(listed, "by 0 counts");
}

static void assert_gap(const char *setting, const char *expected) {
    const cli_run *run =
        cli_wait(cli_start(WORDS("check", TEST_GAME("vault"), "--only", "reach", "--level",
                                 "behind", "--set", "POINTS=1", "--set", setting),
                           QUICK_ENGINE));
    assert_result(run, "reach", "behind", "fail", "blocked");
    assert_contains(run->out, expected);
}

static void a_goal_that_moves_on_with_the_key_names_the_right_gap(void **state) {
    (void)state;
    assert_gap("JAMMED=1", "a wall at (816, 112)");
    assert_gap("LEAP=3.5", "48 px higher"); /* the key, on its shelf */
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hidden_keys_and_switches_are_carried_to_their_doors),
        cmocka_unit_test(a_door_with_no_key_is_blocked_at_little_more_cost),
        cmocka_unit_test(a_goal_that_moves_on_with_the_key_names_the_right_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
