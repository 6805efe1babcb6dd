/* Collecting things in any order is cheap at an engine's costs, whatever `mode` says of them.
 * `test_collecting SEEDS` tries more seeds. */
#include <stdlib.h>

#include "base/text.h"
#include "support/cli.h"

static unsigned seeds = 2;

static const cli_run *reach(unsigned seed, const char *first, const char *second) {
    const char *const *words =
        WORDS("check", TEST_GAME("orchard"), "--only", "reach", "--set", first, "--set", second,
              "--seed", scratch_keep(string_format("%u", seed)));
    const cli_run *run = cli_wait(cli_start(
        words, (cli_options){.engine = true, .environment = WORDS("FOOTHOLD_TEST_QUICK=1")}));
    print_message("%s %s, seed %u: %.0fk ticks\n", first, second, seed,
                  json_number(cli_result(run, "reach", "orchard"), "ticks") / 1000);
    return run;
}

static void assert_finished(const char *first, const char *second, uint64_t most_ticks) {
    for (unsigned seed = 1; seed <= seeds; seed++) {
        const json_t *result =
            assert_result(reach(seed, first, second), "reach", "orchard", "pass", "finished");
        assert_in_range(json_number(result, "ticks"), 1, most_ticks);
    }
}

static void a_count_or_a_set_in_mode_is_followed(void **state) {
    (void)state;
    assert_finished("TELLS=1", "KEPT_AS=0", 100000);
    assert_finished("TELLS=2", "KEPT_AS=0", 100000);
}

static void a_hidden_count_is_found_however_it_is_kept(void **state) {
    (void)state;
    for (const char *const *kept = WORDS("KEPT_AS=0", "KEPT_AS=1", "KEPT_AS=2"); *kept; kept++)
        assert_finished("TELLS=0", *kept, 200000);
}

static void fruit_out_of_reach_is_blocked(void **state) {
    (void)state;
    for (const char *const *tells = WORDS("TELLS=0", "TELLS=1", "TELLS=2"); *tells; tells++) {
        const cli_run *run = reach(1, *tells, "LEAP=3");
        const json_t *result = assert_result(run, "reach", "orchard", "fail", "blocked");
        assert_in_range(json_number(result, "ticks"), 1, 300000);
        assert_contains(scratch_keep(json_dumps(json_object_get(result, "approximated"), 0)),
                        "report every key and switch in view.mode");
    }
}

/* The saved route passes all its waypoints, and no longer wins. */
static void needing_more_fruit_than_the_saved_route_picks_is_no_regression(void **state) {
    (void)state;
    const char *ini =
        scratch_write("grown/foothold.ini",
                      scratch_keep(string_format("[game]\nmodule = %s\n", TEST_GAME("orchard"))));
    const char *const *saving =
        WORDS("check", ini, "--only", "reach", "--set", "NEEDED=6", "--save");
    assert_result(cli_wait(cli_start(saving, QUICK_ENGINE)), "reach", "orchard", "pass",
                  "finished");
    const char *const *words = WORDS("check", ini, "--only", "reach", "--set", "TELLS=0");
    assert_result(cli_wait(cli_start(words, QUICK_ENGINE)), "reach", "orchard", "pass", "finished");
}

/* Checks the changed game against a route that was saved before the change. */
static void assert_regresses(const char *tells, const char *change, uint64_t most_ticks) {
    const char *ini =
        scratch_write("broken/foothold.ini",
                      scratch_keep(string_format("[game]\nmodule = %s\n", TEST_GAME("orchard"))));
    const char *const *saving = WORDS("check", ini, "--only", "reach", "--save");
    assert_result(cli_wait(cli_start(saving, QUICK_ENGINE)), "reach", "orchard", "pass",
                  "finished");
    const char *const *words =
        WORDS("check", ini, "--only", "reach", "--set", tells, "--set", change);
    const json_t *result = assert_result(cli_wait(cli_start(words, QUICK_ENGINE)), "reach",
                                         "orchard", "fail", "regressed");
    print_message("%s %s: %.0fk ticks\n", tells, change, json_number(result, "ticks") / 1000);
    assert_in_range(json_number(result, "ticks"), 1, most_ticks);
}

/* The route breaks at every jump, and is not worth repairing at each. */
static void a_broken_collection_regresses_soon(void **state) {
    (void)state;
    assert_regresses("TELLS=0", "LEAP=3", 100000);
    assert_regresses("TELLS=1", "LEAP=3", 150000);
}

/* All 18 can be picked, in any order, so there is always another set to find. */
static void new_sets_of_the_same_fruit_do_not_put_the_verdict_off_for_ever(void **state) {
    (void)state;
    assert_regresses("TELLS=2", "NEEDED=19", 700000);
}

static void hits_on_a_boss_are_counted_though_no_short_route_has_three(void **state) {
    (void)state;
    const char *range = run_is_brief() ? "1..2" : "1..6";
    assert_status(
        FOOTHOLD_QUICK_ENGINE("check", TEST_GAME("boss"), "--only", "reach", "--seeds", range), 0);
}

int main(int argc, char **argv) {
    if (argc > 1) seeds = (unsigned)strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_or_a_set_in_mode_is_followed),
        cmocka_unit_test(a_hidden_count_is_found_however_it_is_kept),
        cmocka_unit_test(fruit_out_of_reach_is_blocked),
        cmocka_unit_test(needing_more_fruit_than_the_saved_route_picks_is_no_regression),
        cmocka_unit_test(a_broken_collection_regresses_soon),
        cmocka_unit_test(new_sets_of_the_same_fruit_do_not_put_the_verdict_off_for_ever),
        cmocka_unit_test(hits_on_a_boss_are_counted_though_no_short_route_has_three),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
